"""Times thresher beside its peers. `bench/run` is the entry point."""
