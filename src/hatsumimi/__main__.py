"""`python -m hatsumimi`."""

from hatsumimi.cli import main

if __name__ == "__main__":
    main()
