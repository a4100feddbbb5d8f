from rocktui.cli import main

main()
