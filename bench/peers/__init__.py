"""The programs that thresher is compared with."""
