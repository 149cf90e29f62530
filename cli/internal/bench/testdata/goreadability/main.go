// Goreadability times go-readability for the bench. It takes an address and saved
// pages, and prints the text of each and the nanoseconds that it took.
package main

import (
	"bytes"
	"encoding/json"
	"log"
	"net/url"
	"os"
	"strings"
	"time"

	readability "codeberg.org/readeck/go-readability/v2"
)

type readArticle struct {
	Text string
	Took time.Duration
}

func main() {
	address, err := url.Parse(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	var read []readArticle
	for _, file := range os.Args[2:] {
		body, err := os.ReadFile(file)
		if err != nil {
			log.Fatal(err)
		}
		start := time.Now()
		var text strings.Builder
		if article, err := readability.FromReader(bytes.NewReader(body), address); err == nil {
			_ = article.RenderText(&text) // the bench counts a page with no text as missed
		}
		read = append(read, readArticle{text.String(), time.Since(start)})
	}
	if err := json.NewEncoder(os.Stdout).Encode(read); err != nil {
		log.Fatal(err)
	}
}
