# Live checks of HotSpot. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

check_java() {
    javac Cart.java
    record run -- java Cart
    expect run hotspot.methods '^Cart::addFee$' '.c1 > 0 and .c2 > 0'
}

# It may end before its first sample. The recorder's start is left out all the same.
check_java_without_samples() {
    echo 'class Brief { public static void main(String[] a) { System.out.println("priced"); } }' >Brief.java
    javac Brief.java
    record run -- java Brief
    expect run hotspot.overview '^c1_compilations$' '.value < 100'
}

check_java_samples() {
    javac Busy.java
    record run -- java Busy
    echo priced | cmp - out
    expect run time.lines '^Busy::spin \(Busy.java:7\)' '.samples > 0'
    expect run hotspot.overview '^exceptions$' '.value >= 1000 and .value < 1100'
    # The recorder's own start compiles a thousand methods.
    expect run hotspot.overview '^c1_compilations$' '.value < 300'
}

check_java_banner() {
    script='java -version 2>&1 | head -n 1'
    "$vmstats" record -o run.json --vm hotspot -- sh -c "$script" >out 2>err
    sh -c "$script" | cmp - out
}

# The java in PATH can be sampled, and the one that runs cannot.
release_java_8_behind_a_launcher() {
    own_path=$PATH
    use openjdk=8
    javac Cart.java
    export JAVA_HOME="$prefix" PATH="$own_path"
    "$vmstats" record -o run.json --all --vm hotspot -- sh -c '"$JAVA_HOME/bin/java" Cart' >out 2>err
    "$JAVA_HOME/bin/java" Cart | cmp - out
    expect run hotspot.methods '^Cart::addFee$'
}
