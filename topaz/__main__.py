import sys

from topaz.cli import main

sys.exit(main())
