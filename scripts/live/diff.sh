# A live check of `vmstats diff`. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

# The package is found as with an editable install, which leads to the working tree.
check_diff() {
    git init -q project
    cd project || return
    mkdir src
    touch pyproject.toml
    printf 'import shop\nfor i in range(100_000):\n    shop.has(i %% 400)\n' >bench.py
    for kind in set set list list; do
        printf '\n\n' >>notes
        printf 'KEYS = {"set": set(range(200)), "list": list(range(200))}\n\n' >src/shop.py
        printf 'def has(key):\n    return key in KEYS["%s"]\n' $kind >>src/shop.py
        git add -A
        git -c user.name=a -c user.email=a@b.invalid commit -qm "Search a $kind"
    done
    PYTHONPATH=$PWD/src "$vmstats" diff --bisect -o ../run.txt HEAD~3 -- python3 bench.py </dev/null
    holds ../run.txt "commit $(git rev-parse --short=10 HEAD~)"
    holds ../run.txt '4 + return key in KEYS."list"'
}
