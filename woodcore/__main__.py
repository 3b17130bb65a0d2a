from woodcore.cli import main

raise SystemExit(main())
