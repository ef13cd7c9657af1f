"""The methods that LR-PNCF is compared with: the paper's, and strong ones that it omits."""
