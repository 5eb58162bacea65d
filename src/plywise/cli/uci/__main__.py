from plywise.cli.uci import main

main()
