package console

import "golang.org/x/sys/windows"

func flush(fd int) { _ = windows.FlushConsoleInputBuffer(windows.Handle(fd)) }
