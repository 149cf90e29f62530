package ui

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/itda-go/itda/types"
)

const (
	linkPath     = "/open/"
	linkLifetime = 10 * time.Minute
)

// A link lets one browser in, once.
type link struct {
	target  string // the page that it leads to
	file    string // the one that holds it, if any
	expires time.Time
}

// links are those that have not been used, by their tokens.
type links struct{ sync.Map }

func (l *links) take(token string, now time.Time) (target string, valid bool) {
	taken, found := l.LoadAndDelete(token)
	if !found {
		return "", false
	}
	used := taken.(link)
	if used.file != "" {
		_ = os.Remove(used.file) // what it holds is worthless now
	}
	return used.target, now.Before(used.expires)
}

func (l *links) dropAll() {
	for token := range l.Range {
		l.take(token.(string), time.Time{})
	}
}

// Link returns an address that opens the page once. Whoever has it can approve
// changes, so show it only on the person's terminal.
func (s *Server) Link() (string, error) { return s.newLink(link{target: s.root}) }

func (s *Server) newLink(l link) (string, error) {
	host, err := s.listen()
	if err != nil {
		return "", err
	}
	token := rand.Text()
	l.expires = s.Manager.Now().Add(linkLifetime)
	s.links.Store(token, l)
	return "http://" + host + linkPath + token, nil
}

// Open shows the page in the person's browser.
func (s *Server) Open() error { return s.open(s.root) }

// open hands the browser a private file, since any user can read a program's arguments.
func (s *Server) open(target string) error {
	file, err := filepath.Abs(filepath.Join(s.Dir, "open-"+rand.Text()+".html"))
	if err != nil {
		return err
	}
	address, err := s.newLink(link{target: target, file: file})
	if err != nil {
		return err
	}
	if err = os.MkdirAll(s.Dir, 0o700); err == nil {
		err = os.WriteFile(file, forwardingPage(address), 0o600)
	}
	if err != nil {
		return types.Errorf(types.Internal, "the file that opens the page cannot be written: %w", err).
			Fix("make room in the data directory, or run `itda ui --no-open` in a terminal")
	}
	go s.OpenInBrowser(fileAddress(file))
	return nil
}

func fileAddress(path string) string {
	rooted := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // C:/… too
	return (&url.URL{Scheme: "file", Path: rooted}).String()
}

func forwardingPage(address string) []byte {
	const page = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">` +
		`<title>itda</title><meta http-equiv="refresh" content="0;url=%s"><a href="%[1]s">Open itda</a>`
	return fmt.Appendf(nil, page, html.EscapeString(address))
}
