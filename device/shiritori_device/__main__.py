from shiritori_device.cli import main

main(prog_name="shiritori")
