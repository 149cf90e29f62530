//go:build linux

package main

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
)

// An article is a saved page, with the text that a reader should find in it.
type article struct {
	file string
	text string
}

// articleAddress is where every article is said to come from.
const articleAddress = "https://news.test/2026/03/article"

// readArticles times `itda read` beside Mozilla's Readability, and its package beside go-readability.
func (b *bench) readArticles() {
	work, articles := "`itda read` of a generated article, whole process", b.generatedArticles()
	if b.corpus != "" {
		work, articles = "`itda read` of a real article, whole process", b.realArticles()
	}
	itda := b.newHome(b.serve(0), usualActions).with("read", "--address", articleAddress)
	some := spreadOver(articles, max(b.rounds/2, 1))
	byProcess := b.race(1, meanOf(oneProcessEach(itda), some), meanOf(oneProcessEach(b.readability()), some))
	ours := oneProcessForAll(b.command(must(os.Executable()), readArg, articleAddress))
	inProcess := b.race(max(b.rounds/7, 1), meanOf(ours, articles), meanOf(oneProcessForAll(b.goReadability()), articles))
	b.compare(work, byProcess[0], "Readability on jsdom", byProcess[1], 1./10)
	b.compare("… within a process", inProcess[0], "go-readability", inProcess[1], 1)
}

// A readArticle is the text that a reader found, and how long that took.
type readArticle struct {
	Text string
	Took time.Duration
}

// A reader reads some articles, in order.
type reader func([]article) []readArticle

func oneProcessEach(c command) reader {
	return func(articles []article) (read []readArticle) {
		for _, a := range articles {
			output, took, _ := c.with(a.file).run("")
			read = append(read, readArticle{output, took})
		}
		return read
	}
}

// oneProcessForAll runs a program that times itself, as [readInProcess] does.
func oneProcessForAll(c command) reader {
	return func(articles []article) (read []readArticle) {
		all := c
		for _, a := range articles {
			all = all.with(a.file)
		}
		output, _, _ := all.run("")
		check(json.Unmarshal([]byte(output), &read))
		return read
	}
}

// meanOf returns a runner that gives read's mean time for an article. Every reader
// misses some real pages, so it is enough that it finds most.
func meanOf(read reader, articles []article) runner {
	return func() (total time.Duration) {
		found := 0
		for i, got := range read(articles) {
			total += got.Took
			if articles[i].isMostlyIn(got.Text) {
				found++
			}
		}
		if found*4 < len(articles)*3 {
			panic(fmt.Errorf("a reader found only %d of %d articles", found, len(articles)))
		}
		return total / time.Duration(len(articles))
	}
}

func (a article) isMostlyIn(output string) bool {
	has := map[string]bool{}
	for _, word := range text.Words(output) {
		has[word] = true
	}
	wanted, found := text.Words(a.text), 0
	for _, word := range wanted {
		if has[word] {
			found++
		}
	}
	return found*5 >= len(wanted)*4
}

// spreadOver picks n of the articles at equal steps.
func spreadOver(articles []article, n int) (picked []article) {
	for i := range n {
		picked = append(picked, articles[i*len(articles)/n])
	}
	return picked
}

// readArg makes this program read articles, so that it starts with as small a heap as its peer.
const readArg = "__read"

// readInProcess takes an address and files, and prints a list of [readArticle].
func readInProcess(args []string) {
	address := must(url.Parse(args[0]))
	var read []readArticle
	for _, file := range args[1:] {
		body := must(os.ReadFile(file))
		start := time.Now()
		page := must(reading.ReadAnswer(address, "text/html", body))
		read = append(read, readArticle{page.Text, time.Since(start)})
	}
	check(json.NewEncoder(os.Stdout).Encode(read))
}

//go:embed testdata/readability.cjs
var readabilityScript []byte

func (b *bench) readability() command {
	b.installPeers("@mozilla/readability@0.6.0", "jsdom@26.1.0")
	script := b.file("readability.cjs", readabilityScript)
	return b.command("node", script, articleAddress).setting("NODE_PATH=" + filepath.Join(b.peers, "node_modules"))
}

// goReadability builds a program that is a module of its own, so that none of itda's requires the library.
func (b *bench) goReadability() command {
	program := filepath.Join(b.peers, "go-readability")
	build := exec.CommandContext(b.ctx, "go", "build", "-C", "cli/internal/bench/testdata/goreadability", "-o", program)
	build.Env, build.Stderr = append(os.Environ(), "GOWORK=off"), os.Stderr
	check(build.Run())
	return b.command(program, articleAddress)
}

// realArticles unpacks the corpus's pages that are labelled as articles.
func (b *bench) realArticles() (articles []article) {
	dir := filepath.Join(b.corpus, "labelled")
	for line := range bytes.Lines(unzip(filepath.Join(dir, "labels.jsonl.gz"))) {
		var label struct{ Kind, File, Text string }
		check(json.Unmarshal(line, &label))
		if label.Kind == "article" {
			articles = append(articles, article{b.file("page.html", unzip(filepath.Join(dir, label.File))), label.Text})
		}
	}
	if articles == nil {
		panic(fmt.Errorf("%s labels no page as an article", dir))
	}
	return articles
}

func unzip(path string) []byte {
	return must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(path)))))))
}

// generatedArticles are news pages of about 150 KB, most of it menus, teasers, styles and scripts.
func (b *bench) generatedArticles() (articles []article) {
	const count = 40
	for i := range count {
		body := prose(20 + i)
		page := render("article", struct {
			Paragraphs, Comments []string
			Links                []notice
		}{body, prose(12), notices(150)})
		articles = append(articles, article{b.file("page.html", page), strings.Join(body, " ")})
	}
	return articles
}
