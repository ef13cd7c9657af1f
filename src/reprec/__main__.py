"""`python -m reprec` is the `reprec` command."""

from reprec._cli.app import main

if __name__ == "__main__":
    main()
