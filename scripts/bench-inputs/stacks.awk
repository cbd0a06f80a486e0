# Prints folded stacks of a made-up program: 5,000 functions, each of which calls up to six others.
# A sample walks down from main, and mostly takes the first calls, so a few stacks hold most of them.
#
# variables: samples, seed, slow (a function in which each sample counts twice)
function frame(id, line) {
    return "function_" id " (package_" id % 20 "/module_" id % 300 ".py:" 10 * int(id / 300) + line ")"
}

BEGIN {
    srand(seed)
    for (sample = 0; sample < samples; sample++) {
        path = ""
        for (depth = 0; depth < 10 || (depth < 60 && rand() > 0.2); depth++)
            path = path (rand() < 0.93 ? 0 : 1 + int(5 * rand() ^ 3))
        counts[path]++
    }
    for (path in counts) {
        id = 0
        stack = ""
        for (depth = 1; depth <= length(path); depth++) {
            call = substr(path, depth, 1)
            stack = stack frame(id, call + 1) ";"
            id = (id * 31 + call * 997 + 1) % 5000
        }
        print stack frame(id, 9), counts[path] * (index(stack, "function_" slow " ") ? 2 : 1)
    }
}
