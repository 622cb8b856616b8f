"""`python -m mrlab` is the `mrlab` command."""

from mrlab.cli import main

raise SystemExit(main())
