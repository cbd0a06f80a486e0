# Live checks of Dart. See scripts/check-record.
# shellcheck shell=sh disable=SC2016,SC2154

release_dart() {
    use dart-sdk
    record run -- dart compile aot-snapshot cart.dart
    expect run dart.members '^addFee '
    expect run dart.instructions '^ParallelMove$'
}
