package runtime

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/itda-go/itda/net"
	"github.com/itda-go/itda/runtime/internal/files"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/jsontree"
	"github.com/itda-go/itda/types/page"
	"github.com/itda-go/itda/types/spec"
)

// download saves the read's answer as a file. A trial only looks at its start.
func (c *call) download(ctx context.Context) (*Result, error) {
	req, _, err := c.readRequest(ctx)
	if err != nil {
		return nil, err
	}
	var result *Result
	resp, err := c.Net.Download(ctx, req, func(resp *net.Response, body io.Reader) (err error) {
		result, err = c.save(resp, body)
		return err
	})
	if err := c.answered(resp, err); err != nil {
		return nil, err
	}
	wantsText := c.req.Text || c.req.filters()
	if !wantsText || result.saved == nil {
		return result, nil
	}
	return c.presentText(ctx, result.saved)
}

func (c *call) save(resp *net.Response, body io.Reader) (*Result, error) {
	c.hide(resp.Cookies)
	// The media type is shown, in the result or in an error, and after parsing it may be cut short.
	resp.Header.Set("Content-Type", c.redactor.Replace(resp.Header.Get("Content-Type"), "private"))
	d := files.Download{Want: c.op.Response, Response: resp, Body: body, Progress: c.req.Progress}
	if c.stage != types.StageCall {
		return &Result{}, d.Probe()
	}
	dir := cmp.Or(c.req.Out, filepath.Join(c.DB.Home(), files.Folder, c.spec.Site.Name))
	file, err := d.Save(dir, c.redactor.Text(files.NameOf(resp)))
	if err != nil {
		return nil, err
	}
	c.record.FileSHA256 = file.SHA256
	source := files.Source{Saved: file, URL: resp.URL, ContentType: resp.Header.Get("Content-Type")}
	if charset := c.op.Response.Charset; charset != "" {
		source.ContentType = page.WithCharset(source.ContentType, nil, charset)
	}
	manifest, err := jsontree.From(file)
	return &Result{Data: manifest, File: file, saved: &savedFile{call: c, source: source}}, err
}

// savesData reports whether the caller's folder is for the data, and not for a download.
func (c *call) savesData() bool { return c.req.Out != "" && c.op.Format() != spec.FormatFile }

// saveData moves the data of an answer that is no file into one, named after the action.
func (c *call) saveData(result *Result) error {
	name, mediaType, contents := c.op.Name+".json", "application/json", jsontree.Encode(result.Data)
	if text, isText := result.Data.(jsontree.String); isText {
		name, mediaType, contents = c.op.Name+".txt", "text/plain", []byte(text)
	}
	file, err := files.Save(c.req.Out, name, mediaType, contents)
	if err != nil {
		return err
	}
	manifest, err := jsontree.From(file)
	result.Data, result.File = manifest, file
	return err
}
