package health

import "golang.org/x/sys/unix"

func isOnNetworkDisk(dir string) bool {
	var disk unix.Statfs_t
	return unix.Statfs(dir, &disk) == nil && disk.Flags&unix.MNT_LOCAL == 0
}
