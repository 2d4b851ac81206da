from weldweb.cli import main

main()
