# Write `bytes` of a build's output as GitHub Actions logs it, and then the input's lines likewise.
function stamped(text) {
    lines++
    return sprintf("2026-03-04T10:%02d:%02d.%07dZ %s", lines / 60000 % 60, lines / 1000 % 60, lines * 7919 % 10000000, text)
}

BEGIN {
    srand(1)
    words = split("array bignum class compile dir enum eval file gc hash io marshal numeric object parse proc range signal string thread time variable", word)
    while (written < bytes) {
        a = word[1 + int(rand() * words)]
        b = word[1 + int(rand() * words)]
        choice = rand()
        if (choice < 0.3)
            text = "gcc -O3 -ggdb3 -Wall -Wextra -fPIC -I. -Iinclude -o " a "/" b ".o -c " a "/" b ".c"
        else if (choice < 0.9)
            text = sprintf("[%d/26000] Test_%s#test_%s_with_%s = %.2f s", lines % 26000, a, b, a, rand())
        else
            text = "\033[35mwarning:\033[0m " a ".c:" int(rand() * 4000) ": unused variable '" b "'"
        line = stamped(text)
        print line
        written += length(line) + 1
    }
}

{ print stamped($0) }
