package wire

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"github.com/itda-go/itda/browser/internal/chrome"
)

// An Endpoint says how to reach a running worker. Its file is for the user alone.
type Endpoint struct {
	PID        int    `json:"pid"`
	Port       int    `json:"port"`
	Secret     string `json:"secret"`
	Generation string `json:"generation"` // new with each worker
	Executable string `json:"executable"` // its SHA-256
}

const endpointPrefix = "worker-"

// EndpointPath returns the endpoint of the worker that helper hosts. Each build has its
// own, so an upgrade never talks to an old worker, and no call has to hash the
// executable to find that out.
func EndpointPath(dir, helper string) string {
	build := sha256.Sum256([]byte(chrome.Stamp(helper)))
	return filepath.Join(dir, fmt.Sprintf("%s%x.json", endpointPrefix, build[:8]))
}

// EndpointPaths returns the endpoints of all builds.
func EndpointPaths(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, endpointPrefix) && strings.HasSuffix(name, ".json") {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// Publish writes a new endpoint for this process.
func Publish(path string, port int) (Endpoint, error) {
	hash, err := ownHash()
	if err != nil {
		return Endpoint{}, err
	}
	endpoint := Endpoint{PID: os.Getpid(), Port: port, Secret: rand.Text(), Generation: rand.Text(), Executable: hash}
	data, _ := json.Marshal(endpoint)
	_ = os.Remove(path) // the new file would take an old one's permissions
	return endpoint, atomic.WriteFile(path, bytes.NewReader(data))
}

func ownHash() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// Dial connects to the worker whose endpoint is at path.
func Dial(path string) (*Conn, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var endpoint Endpoint
	if err := json.Unmarshal(data, &endpoint); err != nil {
		return nil, err
	}
	return endpoint.Dial()
}
