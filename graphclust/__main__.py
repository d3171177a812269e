"""``python -m graphclust`` is the ``graphclust`` command."""

from graphclust.cli.main import main

if __name__ == "__main__":
    main()
