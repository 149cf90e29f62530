package explore

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/setup/internal/draft/webpage"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
)

const (
	maxFrames     = 4
	maxFrameDepth = 2
)

// FramesOf returns the frames that hold a page's content, if it has none of its own.
func FramesOf(summary webpage.Summary) []Lead {
	var frames []Lead
	for _, u := range summary.Frames {
		if summary.Shell && len(frames) < maxFrames {
			frames = append(frames, Lead{URL: u})
		}
	}
	return frames
}

// A Frameset is what a page stands for: its frames if it is only a shell for
// them, and otherwise itself.
type Frameset struct {
	// Open fetches a frame.
	Open func(context.Context, Lead) (*extract.Answer, error)
	// NeedsAll makes it an error that a frame asks for a sign-in.
	NeedsAll bool

	Followed []string // the paths of the frames that were opened
	Notes    []string // on those that were left out
}

// Pages returns the pages that top stands for, the likeliest content first: a
// menu's frame often comes before it.
func (f *Frameset) Pages(ctx context.Context, top *extract.Answer) ([]*extract.Answer, error) {
	pages, err := f.within(ctx, top, 0)
	slices.SortStableFunc(pages, func(a, b *extract.Answer) int { return interest(b) - interest(a) })
	return pages, err
}

func interest(a *extract.Answer) int {
	summary := webpage.Summarize(a)
	switch {
	case len(summary.Records) > 0:
		return 2
	case !summary.TitleOnly:
		return 1
	}
	return 0
}

func (f *Frameset) within(ctx context.Context, outer *extract.Answer, depth int) ([]*extract.Answer, error) {
	if !mayBeShell(outer) { // a summary costs as much as a draft
		return []*extract.Answer{outer}, nil
	}
	summary := webpage.Summarize(outer)
	for _, other := range summary.OtherFrames {
		f.leaveOut(address.Bare(other), "it is on another origin")
	}
	var pages []*extract.Answer
	for _, lead := range FramesOf(summary) {
		if depth == maxFrameDepth || len(f.Followed) == maxFrames {
			break
		}
		frame, err := f.frame(ctx, lead)
		if err != nil {
			return nil, err
		}
		if frame == nil {
			continue
		}
		inner, err := f.within(ctx, frame, depth+1)
		if err != nil {
			return nil, err
		}
		pages = append(pages, inner...)
	}
	if pages == nil {
		return []*extract.Answer{outer}, nil
	}
	return pages, nil
}

// mayBeShell reports whether a page has frames, or no link, as one has that only sends the browser on.
func mayBeShell(a *extract.Answer) bool {
	p := a.HTML()
	return p != nil && (len(p.Elements(atom.Iframe, atom.Frame)) > 0 || len(p.Elements(atom.A)) == 0)
}

// frame opens one frame. It returns nil for one that is left out.
func (f *Frameset) frame(ctx context.Context, lead Lead) (*extract.Answer, error) {
	path := lead.URL.EscapedPath()
	if decision := lead.Judge(); !decision.Allowed {
		f.leaveOut(path, decision.Reason)
		return nil, nil
	}
	f.Followed = append(f.Followed, path)
	frame, err := f.Open(ctx, lead)
	code := types.CodeOf(err)
	switch {
	case code == types.AuthRequired && f.NeedsAll, code == types.IdentityUnavailable, ctx.Err() != nil:
		return nil, err
	case code == types.AuthRequired:
		f.leaveOut(path, "it leads to a sign-in")
	case err != nil || len(bytes.TrimSpace(frame.Body())) == 0:
		f.leaveOut(path, "it answered with nothing")
	default:
		return frame, nil
	}
	return nil, nil
}

func (f *Frameset) leaveOut(frame, why string) {
	f.Notes = append(f.Notes, "Left out the frame "+frame+": "+why+".")
}
