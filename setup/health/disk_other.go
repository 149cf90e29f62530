//go:build !linux && !darwin && !windows

package health

func isOnNetworkDisk(string) bool { return false }
