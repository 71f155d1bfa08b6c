from surefoot.cli import main

main(prog_name="surefoot")
