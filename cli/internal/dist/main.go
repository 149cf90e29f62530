// Dist writes a release to dist/: for each system that it can build, an archive
// and an MCP bundle, and the checksums of them all.
//
// Run it with `make dist`. It builds for this system, and for Windows if MinGW
// is installed.
package main

import (
	"crypto/sha256"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/itda-go/itda/types"
)

const (
	folder = "dist"
	minGW  = "x86_64-w64-mingw32-gcc"
)

// A system is one that itda is built for.
type system struct {
	os, arch string
	compiler string // for C; the usual one if empty
}

func (s system) release() string { return fmt.Sprintf("itda_%s_%s_%s", types.Version, s.os, s.arch) }

func (s system) executable() string {
	if s.os == "windows" {
		return "itda.exe"
	}
	return "itda"
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("dist: ", err)
	}
}

func run() error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o755); err != nil {
		return err
	}
	manual, err := manualFiles()
	if err != nil {
		return err
	}
	for _, s := range systems() {
		if err := s.write(manual); err != nil {
			return fmt.Errorf("%s: %w", s.release(), err)
		}
	}
	return writeChecksums()
}

func systems() []system {
	all := []system{{os: runtime.GOOS, arch: runtime.GOARCH}}
	if runtime.GOOS == "windows" {
		return all
	}
	if _, err := exec.LookPath(minGW); err != nil {
		log.Printf("Windows is left out: install %s to build for it.", minGW)
		return all
	}
	return append(all, system{"windows", "amd64", minGW})
}

func (s system) write(manual []file) error {
	program, err := s.build()
	if err != nil {
		return err
	}
	path := filepath.Join(folder, s.release())
	if err := writeZip(path+".mcpb", s.bundle(program)); err != nil {
		return err
	}
	var archive []file
	for _, f := range append([]file{program}, manual...) {
		f.name = s.release() + "/" + f.name
		archive = append(archive, f)
	}
	if s.os == "windows" {
		return writeZip(path+".zip", archive)
	}
	return writeTar(path+".tar.gz", archive)
}

func (s system) build() (file, error) {
	path := filepath.Join(folder, s.executable())
	defer os.Remove(path)
	build := exec.Command("go", "build", "-trimpath", "-ldflags", "-s -w", "-o", path, "./cli/cmd/itda")
	build.Env = append(os.Environ(), "GOOS="+s.os, "GOARCH="+s.arch, "CGO_ENABLED=1")
	if s.compiler != "" {
		build.Env = append(build.Env, "CC="+s.compiler)
	}
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return file{}, err
	}
	content, err := os.ReadFile(path)
	return file{s.executable(), content, 0o755}, err
}

func writeChecksums() error {
	written, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range written {
		content, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), sums, 0o644)
}
