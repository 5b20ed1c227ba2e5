"""`python -m bnstudio` is the `bnstudio` command."""

from bnstudio.cli.main import main

if __name__ == "__main__":
    main()
