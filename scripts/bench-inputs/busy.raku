# Exercises much of the compiler and the setting. With every frame specialized at once
# (MVM_SPESH_NODELAY), its spesh log passes 300 MB.
use MONKEY-SEE-NO-EVAL;

for 1..6 -> $round {
    say EVAL q:to/END/.subst('ROUND', $round, :g);
        my role Priced { method gross(Real $rate = 0.2 --> Real) { self.net * (1 + $rate) } }
        my class Entry does Priced { has Str $.name is required; has Real $.net = 0 }
        my grammar Ledger {
            rule TOP { <entry>+ %% ';' }
            rule entry { $<name>=[<.alpha>+] '=' $<net>=[\d+ ['.' \d+]?] }
        }
        multi sub size(Real $net where * < 10) { 'small' }
        multi sub size(Real $) { 'large' }

        my $text = (1..60).map({ "{('a'..'z')[$_ % 26] x 2} = {$_ * ROUND / 4}" }).join('; ');
        my @entries = Ledger.parse($text)<entry>.map({ Entry.new(name => ~.<name>, net => +.<net>) });
        my %sums = @entries.classify({ size(.net) }).map({ .key => [+] .value».gross });
        given %sums.sort(*.value).tail { when Pair { sprintf '%s %.2f', .key, .value } }
        END
}
