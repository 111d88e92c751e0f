package main

import "golang.org/x/sys/windows"

// enableEscapes turns on colour in a console, which older ones leave off.
func enableEscapes() bool {
	var mode uint32
	return windows.GetConsoleMode(windows.Stdout, &mode) == nil &&
		windows.SetConsoleMode(windows.Stdout, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
