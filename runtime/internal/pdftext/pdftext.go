// Package pdftext reads the text of a PDF, in the order that it is drawn.
//
// Start with [Read]. A library parses the file. Its own text lacks the spaces that
// many writers leave as gaps, and misreads their fonts, so this package follows the
// pages' drawing operators itself. All of it runs in a process of its own, since a
// damaged file can make the parser loop or overflow its stack.
package pdftext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/ledongthuc/pdf"

	"github.com/itda-go/itda/runtime/internal/isolate"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/text"
)

const (
	maxPages = 2000
	maxText  = 8 << 20
	maxTime  = 20 * time.Second
	// maxDepth is how deep the tree of pages, or drawings within drawings, are followed.
	maxDepth = 32
	// headerWithin is how far into a file its header may start.
	headerWithin = 1024
	header       = "%PDF-"
)

// A Document is the text of a PDF.
type Document struct {
	Text       string
	Incomplete string // what it lacks, if anything
}

type outcome struct {
	Document
	Code    types.Code
	Failure string // completes "the PDF"
}

var job = isolate.Job[outcome]{Name: "pdf", Time: maxTime, Do: extract}

func init() { job.Serve() }

// Is reports whether data claims to be a PDF.
func Is(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(text.FromFile(start(data))), []byte(header))
}

func start(data []byte) []byte { return data[:min(len(data), headerWithin)] }

// Read returns the text of the PDF in data. Its errors have no remedy.
func Read(ctx context.Context, data []byte) (Document, error) {
	out, err := job.Run(ctx, data)
	switch {
	case errors.Is(err, isolate.ErrTime):
		return Document{}, types.Errorf(types.TooLarge, "the PDF takes more than %v to read", maxTime)
	case errors.Is(err, isolate.ErrMemory):
		return Document{}, types.Errorf(types.TooLarge, "the PDF needs more than %d MiB of memory", isolate.MaxMemory>>20)
	case errors.Is(err, isolate.ErrCrashed):
		out = damaged()
	case err != nil:
		return Document{}, err
	}
	if out.Failure != "" {
		return Document{}, types.Errorf(out.Code, "the PDF %s", out.Failure)
	}
	return out.Document, nil
}

func damaged() outcome { return outcome{Code: types.DataInvalid, Failure: "is damaged or cut short"} }

func extract(data []byte) outcome {
	data = tidy(data)
	file, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if errors.Is(err, pdf.ErrInvalidPassword) || err != nil && strings.Contains(err.Error(), "encryption") {
		return outcome{Code: types.DataInvalid, Failure: "is encrypted"}
	}
	var pages []page
	if err != nil || !succeeds(func() { pages = pagesOf(nil, page{dict: file.Trailer().Key("Root").Key("Pages")}, 0) }) {
		return damaged()
	}
	if len(pages) > maxPages {
		return outcome{Code: types.TooLarge, Failure: fmt.Sprintf("has more than %d pages", maxPages)}
	}
	return readPages(pages)
}

// tidy takes away what viewers overlook and the library refuses: bytes before the
// header or after the end, and a version that it does not know.
func tidy(data []byte) []byte {
	const known, end = header + "1.7\n", "%%EOF"
	data = data[max(bytes.Index(start(data), []byte(header)), 0):]
	if i := bytes.LastIndex(data, []byte(end)); i > len(known) {
		data = data[:i+len(end)]
		copy(data, known)
	}
	return data
}

// succeeds reports whether do returns. The library reports a fault by a panic.
func succeeds(do func()) (ok bool) {
	defer func() { ok = recover() == nil }()
	do()
	return
}

type page struct{ dict, resources pdf.Value }

// pagesOf appends the pages under node, and stops when they are too many.
func pagesOf(pages []page, node page, depth int) []page {
	if own := node.dict.Key("Resources"); !own.IsNull() {
		node.resources = own
	}
	kids := node.dict.Key("Kids")
	if kids.IsNull() && !node.dict.IsNull() {
		return append(pages, node)
	}
	if depth > maxDepth {
		panic("the tree of pages is a loop")
	}
	for i := 0; i < kids.Len() && len(pages) <= maxPages; i++ {
		pages = pagesOf(pages, page{kids.Index(i), node.resources}, depth+1)
	}
	return pages
}

func readPages(pages []page) outcome {
	var whole strings.Builder
	fonts := fonts{}
	broken, pictures := 0, 0
	for _, p := range pages {
		d := newDrawing(fonts)
		isWhole := succeeds(func() { d.draw(p.dict.Key("Contents"), p.resources) })
		written := strings.TrimSpace(d.out.String())
		switch {
		case whole.Len()+d.out.Len() > maxText:
			return outcome{Code: types.TooLarge, Failure: fmt.Sprintf("has more than %d MiB of text", maxText>>20)}
		case !isWhole || isGarbled(written):
			broken++
		case written == "" && d.hasPicture:
			pictures++
		}
		if written != "" && !isGarbled(written) {
			whole.WriteString(written + "\n\n")
		}
	}
	return conclude(strings.TrimSuffix(whole.String(), "\n"), len(pages), broken, pictures)
}

// isGarbled reports whether most of s is in a font that does not say what its signs mean.
func isGarbled(s string) bool {
	unknown := strings.Count(s, string(unicode.ReplacementChar))
	return unknown*2 > len([]rune(strings.Join(strings.Fields(s), "")))
}

func conclude(written string, pages, broken, pictures int) outcome {
	switch {
	case pages == 0:
		return damaged()
	case written == "" && broken > 0:
		return outcome{Code: types.DataInvalid, Failure: "is damaged, or its fonts do not say which letters they draw"}
	case written == "":
		return outcome{Code: types.DataInvalid, Failure: "has no text; it may be a scan"}
	}
	var lacks []string
	if broken > 0 {
		lacks = append(lacks, text.Count(broken, "page")+" of the PDF could not be read in full")
	}
	if pictures > 0 {
		lacks = append(lacks, "the PDF has "+text.Count(pictures, "page")+" with pictures and no text")
	}
	return outcome{Document: Document{Text: written, Incomplete: strings.Join(lacks, ", and ")}}
}
