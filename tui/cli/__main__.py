from tauglich.tui.cli import main

main()
