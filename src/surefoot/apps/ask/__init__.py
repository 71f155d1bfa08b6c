"""The general agent behind `surefoot ask` and `surefoot chat`: notes, arithmetic and planning."""
