# Write `count` pystats dumps into `folder`, as if of different programs. Each starts from one of the
# real dumps given as input, loses a fifth of its opcode pairs, gains new ones, and gets new counts.
FNR == 1 { models++ }
{
    lines[models] = FNR
    match($0, /[0-9]+$/)
    key[models, FNR] = substr($0, 1, RSTART - 1)
    value[models, FNR] = substr($0, RSTART)
    split($0, piece, /[][]/)
    opcode[models, FNR] = piece[2]
    sort[models, FNR] = /pair_count/ ? "pair" : /^ *opcode.*execution_count/ ? "executions" : /specializable/ ? "mark" : "other"
    if (sort[models, FNR] == "executions" && !(piece[2] in known))
        known[names[++opcodes] = piece[2]] = 1
}

function varied(number, scale) {
    return number == 0 ? 0 : 1 + int(number * scale * (0.25 + 2 * rand()))
}

# The pairs of a whole dump add up to its instructions, so each opcode ran as often as its pairs.
function choose(model, scale,    i, first, other) {
    split("", ran)
    for (i = 1; i <= lines[model]; i++) {
        name[i] = key[model, i]
        number[i] = sort[model, i] == "mark" ? 1 : varied(value[model, i], scale)
        if (sort[model, i] != "pair")
            continue
        first = opcode[model, i]
        if (rand() < 0.2) {
            other = names[1 + int(rand() * rand() * 40) * 4 % opcodes]
            name[i] = "opcode[" first "].pair_count[" other "] : "
        }
        ran[first == "CACHE" ? "LOAD_FAST" : first] += number[i]
    }
}

END {
    srand(1)
    for (dump = 1; dump <= count; dump++) {
        model = 1 + int(rand() * models)
        choose(model, exp(rand() * 8))
        file = sprintf("%s/%04d.txt", folder, dump)
        for (i = 1; i <= lines[model]; i++)
            printf "%s%.0f\n", name[i], sort[model, i] == "executions" ? ran[opcode[model, i]] : number[i] >file
        close(file)
    }
}
