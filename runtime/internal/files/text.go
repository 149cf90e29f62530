package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/itda-go/itda/runtime/internal/pdftext"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
)

// The largest files whose text is read.
const (
	maxPDF  = 64 << 20
	maxText = 8 << 20
)

// A Source is a download, with what is needed to read it.
type Source struct {
	*Saved
	URL         *url.URL // against which its links are resolved
	ContentType string   // with its charset
}

// A Text is what a file says. It is not yet redacted.
type Text struct {
	Text       string
	Incomplete string // what it lacks, if anything
	IsTable    bool   // it is CSV, or its like
}

// Text returns the text of a PDF, of a page as Markdown, or of any text file as it is.
func (s Source) Text(ctx context.Context) (Text, error) {
	read, err := s.text(ctx)
	if err != nil && ctx.Err() == nil {
		e := types.AsError(err)
		return read, types.Errorf(e.Code, "the file's text cannot be read: %s", e.Message).
			Fix("open it with another program; it was saved as %s", s.Path)
	}
	return read, err
}

func (s Source) text(ctx context.Context) (Text, error) {
	data, err := s.contents()
	if err != nil {
		return Text{}, err
	}
	if pdftext.Is(data) || s.MediaType == "application/pdf" {
		document, err := pdftext.Read(ctx, data)
		return Text{Text: document.Text, Incomplete: document.Incomplete}, err
	}
	extension := strings.ToLower(filepath.Ext(s.Path))
	switch {
	case !strings.HasPrefix(http.DetectContentType(data), "text/") && !strings.HasPrefix(s.MediaType, "text/"):
		return Text{}, types.Errorf(types.DataInvalid, "it is not plain text, CSV, HTML or PDF")
	case len(data) > maxText:
		return Text{}, types.Errorf(types.TooLarge, "it is larger than %d MiB", maxText>>20)
	case strings.Contains(s.MediaType, "html") || extension == ".html" || extension == ".htm":
		p, err := page.Parse(s.URL, s.ContentType, data)
		if err != nil {
			return Text{}, err
		}
		return Text{Text: reading.Markdown(p, p.Root)}, nil
	}
	const unknown = "\uFFFD"
	read := Text{
		Text:    strings.ToValidUTF8(string(page.Decode(data, s.ContentType)), unknown),
		IsTable: extension == ".csv" || extension == ".tsv" || strings.HasSuffix(s.MediaType, "csv"),
	}
	if strings.Contains(read.Text, unknown) && !utf8.Valid(data) {
		read.Incomplete = "the file is not UTF-8, so some letters are lost; response.charset can name its encoding"
	}
	return read, nil
}

// contents returns the bytes that were downloaded, and never what has taken their place.
func (s Source) contents() ([]byte, error) {
	if s.Bytes > maxPDF {
		return nil, types.Errorf(types.TooLarge, "it is larger than %d MiB", maxPDF>>20)
	}
	data, err := text.ReadFile(s.Path, maxPDF)
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(data); hex.EncodeToString(sum[:]) != s.SHA256 {
		return nil, types.Errorf(types.Conflict, "it has changed since it was downloaded")
	}
	return data, nil
}
