package health

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func isOnNetworkDisk(dir string) bool {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	return err == nil && windows.GetDriveType(root) == windows.DRIVE_REMOTE
}
