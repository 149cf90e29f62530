package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/itda-go/itda/cli"
)

// A file is one member of an archive.
type file struct {
	name    string
	content []byte
	mode    fs.FileMode
}

// manualFiles returns all that an archive holds beside the program.
func manualFiles() ([]file, error) {
	var files []file
	for _, top := range []string{"README.md", "AGENTS.md", "CHANGELOG.md", "SECURITY.md", "LICENSE", "docs"} {
		err := fs.WalkDir(os.DirFS("."), top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := os.ReadFile(path)
			files = append(files, file{path, content, 0o644})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for _, shell := range [][2]string{{"bash", "bash"}, {"zsh", "zsh"}, {"fish", "fish"}, {"pwsh", "ps1"}} {
		var script bytes.Buffer
		command := cli.System{Args: []string{"completion", shell[0]}, Stdout: &script, Stderr: os.Stderr}
		if cli.Run(context.Background(), command) != 0 {
			return nil, fmt.Errorf("there is no completion for %s", shell[0])
		}
		files = append(files, file{"completions/itda." + shell[1], script.Bytes(), 0o644})
	}
	return files, nil
}

func writeZip(path string, files []file) error {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: time.Now()}
		header.SetMode(f.mode)
		member, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.content); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}

func writeTar(path string, files []file) error {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: f.name, Size: int64(len(f.content)), Mode: int64(f.mode), ModTime: time.Now()}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	if err := errors.Join(archive.Close(), compressed.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, out.Bytes(), 0o644)
}
