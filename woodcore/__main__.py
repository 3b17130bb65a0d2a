from woodcore.cli import program

program()
