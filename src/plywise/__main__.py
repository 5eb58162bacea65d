from plywise.cli import main

main()
