//go:build !windows

package main

func enableEscapes() bool { return true }
