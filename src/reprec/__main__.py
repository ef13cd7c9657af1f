"""`python -m reprec` is the `reprec` command."""

from reprec.cli import main

if __name__ == "__main__":
    main()
