package chrome

import (
	"fmt"
	"os"
)

// Stamp names one version of an executable without reading it. It is empty when
// there is no such file.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, " ", info.Size(), " ", info.ModTime().UnixNano())
}
