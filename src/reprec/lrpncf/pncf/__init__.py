"""The paper's method: the PNCF framework, and LR-PNCF."""
