package webpage_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/itda-go/itda/runtime/extract"
	"github.com/itda-go/itda/types/jsontree"
)

// Each read is learned from records 1 and 2, in which # is the record's number,
// and must then read record 3.
func TestARecordIsLearnedFromTwo(t *testing.T) {
	const (
		title   = `Harbour notice number #`
		terms   = `<div><p>All notices are given in good faith, and the harbour office accepts no claim that rests on them.</div>`
		comment = `<li class=comment><a class=author href=/u/#>Sailor #</a><time datetime=2026-11-0#>then</time>
			<div class=comment-text><p>Thanks for <b>#</b>.</div><a href=/reply>Reply</a>`
		post = `<div class=post><dl><dd><b>Posts:</b> 1#</dl><h3><a href="?p=#">Re</a></h3>
			<a class=username href=/u/#>Sailor #</a> <time datetime=2026-11-0#>then</time><div class=content>Use gate #.</div></div>`
		headline = `{"headline":"Harbour notice number 3"`
	)
	for _, c := range []struct{ name, sample, third, want string }{
		{
			name:   "what both say is the frame, however long",
			sample: `<h1>Notice board</h1><h2>` + title + `</h2><div class=x><p>Pier # is shut.</div>` + terms,
			third:  `<h1>Notice board</h1><h2>` + title + `</h2><div class=x><h3>Why</h3><ul><li><a href=/w>Works</a></ul></div>` + terms,
			want:   headline + `,"body":"### Why\n\n- [Works](https://example.com/w)"}`,
		},
		{
			name: "labelled values",
			sample: `<h1>` + title + `</h1><table><tr><td>Due date<td>#/12<td>Date<td>#/11<tr><th>Paid<td><img alt=Yes></table>
				<p><b>Berth:</b> North #<br><b>Owner:</b> <a href=/u/1>Mina</a></p><div class=text><p>Pier # is shut.</div>`,
			want: headline + `,"due_date":"3/12","date":"3/11","paid":"Yes","berth":"North 3","owner":"Mina","body":"Pier 3 is shut."}`,
		},
		{
			name: "labels whose values the samples leave blank",
			sample: `<h1>` + title + `</h1><div><span>Open</span><span>since day #</span></div><div class=text><p>Pier # is shut.</div>
				<div><div><div class=label>Start:</div><div class=value></div></div><div><div class=label>End:</div><div class=value></div></div></div>`,
			third: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div>
				<div><div><div class=label>Start:</div><div class=value></div></div><div><div class=label>End:</div><div class=value>May</div></div></div>`,
			want: headline + `,"start":"","end":"May","body":"Pier 3 is shut."}`,
		},
		{
			name:   "parts that a class names",
			sample: `<h1>` + title + `</h1><div class=sku>R-#</div><div class=price>$9</div><div class=hint>Ask us</div><div class=text><p>Rope #.</div>`,
			want:   headline + `,"body":"Rope 3.","sku":"R-3","price":"$9"}`,
		},
		{
			name:   "comments and their replies",
			sample: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div><ol class=comments>` + comment + `</ol>`,
			third: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div><ol class=comments>` + comment +
				`<ol>` + repeat(4, 1, comment) + `</ol></ol>`,
			want: headline + `,"body":"Pier 3 is shut.","comments":[{"author":"Sailor 3","published_at":"2026-11-03","body":"Thanks for **3**."},` +
				`{"author":"Sailor 4","published_at":"2026-11-04","body":"Thanks for **4**."}]}`,
		},
		{
			name: "neither an event nor the form for a new one is a comment",
			sample: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div>
				<div><div class="item comment"><p>Thanks for #.</div><div class="item comment"><textarea></textarea></div></div>`,
			third: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div><div><div class="item comment"><p>Thanks for #.</div>
				<div class="item event">Closed</div><div class="item comment"><textarea></textarea></div></div>`,
			want: headline + `,"body":"Pier 3 is shut.","comments":[{"body":"Thanks for 3."}]}`,
		},
		{
			name:   "comments that the samples lack",
			sample: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div><div id=comments></div>`,
			third:  `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div><div id=comments><div class=comment>Thanks</div></div>`,
			want:   headline + `,"body":"Pier 3 is shut.","comments":[{"author":null,"published_at":null,"body":"Thanks"}]}`,
		},
		{
			name:   "a thread's first post is its text",
			sample: `<h1>` + title + `</h1><ol>` + comment + `</ol>`,
			third:  `<h1>` + title + `</h1><ol>` + comment + repeat(4, 1, comment) + `</ol>`,
			want: headline + `,"author":"Sailor 3","published_at":"2026-11-03","body":"Thanks for **3**.",` +
				`"comments":[{"author":"Sailor 4","published_at":"2026-11-04","body":"Thanks for **4**."}]}`,
		},
		{
			name:   "a forum whose samples have one post each",
			sample: `<h2>` + title + `</h2>` + post,
			third:  `<h2>` + title + `</h2>` + post + repeat(4, 1, post),
			want: headline + `,"author":"Sailor 3","published_at":"2026-11-03","body":"Use gate 3.",` +
				`"comments":[{"author":"Sailor 4","published_at":"2026-11-04","body":"Use gate 4."}]}`,
		},
		{
			name: "no heading, and labels with neither colon nor markup",
			sample: `<div class=card><div class=top>` + title + `</div><div><div><div>Customer</div><div>Acme #</div></div>
				<div><div>Status</div><div>Open</div></div></div><div class=note>Deliver to gate # before noon.</div></div>`,
			want: `{"customer":"Acme 3","status":"Open","headline":"Harbour notice number 3","body":"Deliver to gate 3 before noon."}`,
		},
		{
			name: "a blank value takes nothing from the next line",
			sample: `<h1>` + title + `</h1><p><b>Stock:</b> #0<p><b>Notes:</b></p><a href=/board>Back</a>
				<p><b>Next:</b> <a href=/board/9#>Other #</a><div class=text><p>Rope #.</div>`,
			want: headline + `,"stock":"30","notes":"","body":"Rope 3."}`,
		},
		{
			name: "a form's present values",
			sample: `<h1>Change notice</h1><form method=post id=edit><input type=hidden name=csrf value=x#>
				<label>Title <input name=notice[title] value="` + title + `"></label><input type=checkbox name=pinned checked>
				<select name=berth><option value=1>South<option value=2 selected>North</select>
				<textarea name=note>Pier #</textarea><button>Save</button></form>`,
			want: `{"title":"Harbour notice number 3","pinned":true,"berth":"North","note":"Pier 3"}`,
		},
		{
			name: "a form out of view is not the record",
			sample: `<h1>` + title + `</h1><div class=text><p>Pier # is shut.</div>
				<div hidden><form method=post><input name=subject value="` + title + `"><button>Save</button></form></div>`,
			want: headline + `,"body":"Pier 3 is shut."}`,
		},
		{
			name: "a list of its own",
			sample: `<h1>` + title + `</h1><div class=text><p>Order # is packed.</div>
				<table class=lines><tr><th>Item<th>Count<tr><td>Rope #<td>2<tr><td>Buoy #<td>1</table>`,
			want: headline + `,"body":"Order 3 is packed.","entries":[{"item":"Rope 3","count":"2"},{"item":"Buoy 3","count":"1"}]}`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			record := func(id int, content string) *extract.Answer {
				return site("/board/"+strconv.Itoa(id), repeat(id, 1, content))
			}
			s, _ := finish(t, draftPages, site("/board", notices(1, 5)), record(1, c.sample), record(2, c.sample))
			if c.third == "" {
				c.third = c.sample
			}
			equal(t, jsontree.Text(call(t, s, "get-post", record(3, c.third))), c.want)
		})
	}
}

func TestCommentsWithNoTellingClassAreKept(t *testing.T) {
	const (
		title = `<h1>Harbour notice number #</h1>`
		prose = `<p>Pier # is shut for the whole of the winter, while its piles are replaced. Boats may use the north basin.</p>`
	)
	for name, body := range map[string]string{
		"named text": `<div class=text>` + prose + `</div>`,
		"bare block": `<div>` + prose + `</div>`,
		"article":    `<article>` + prose + prose + `</article><h3>Said</h3>`,
		"paragraph":  prose,
	} {
		for shape, comment := range map[string]string{
			"dated":   `<div><b>Sailor #</b> <small>2026-11-0#</small><p>Thanks for #.</p></div>`,
			"byline":  `<div><div><a href=/u/#>Sailor #</a> on 2026-11-0#</div><div>Thanks for #.</div></div>`,
			"undated": `<div><b>Sailor #</b><p>Thanks for #.</p></div>`,
			"long":    `<div><b>Sailor #</b> <small>2026-11-0#</small><p>Thanks for #. ` + strings.Repeat("Good to know. ", 20) + `</p></div>`,
		} {
			for _, counts := range [][2]int{{2, 3}, {0, 1}} {
				t.Run(fmt.Sprint(name, " ", shape, counts), func(t *testing.T) {
					record := func(id, comments int) *extract.Answer {
						return site("/board/"+strconv.Itoa(id), repeat(id, 1, title+body)+repeat(2*id, comments, comment))
					}
					s, _ := finish(t, draftPages, site("/board", notices(1, 5)), record(1, counts[0]), record(2, counts[1]))
					data := call(t, s, "get-post", record(3, 3))
					contains(t, jsontree.Text(data), "Pier 3", "Sailor 6", "Thanks for 6.", "Thanks for 7.", "Thanks for 8.", "!Department")
					if shape == "dated" {
						last, _ := jsontree.Find(data, "/comments/2")
						contains(t, jsontree.Text(last), `"author":"Sailor 8"`, `"published_at":"2026-11-08"`)
					}
				})
			}
		}
	}
}

func TestATextThatTheSamplesLackIsNotLost(t *testing.T) {
	const bare = `<h1>Harbour notice number #</h1><dl><dt>Berth<dd>North #</dl>`
	s, _ := finish(t, draftPages, site("/board", notices(1, 5)), site("/board/1", repeat(1, 1, bare)), site("/board/2", repeat(2, 1, bare)))
	data := call(t, s, "get-post", site("/board/3", repeat(3, 1, bare)+`<div><p>The pier is closed.</div>`))
	contains(t, jsontree.Text(data), "The pier is closed", `"berth":"North 3"`, "!Department")
}

// Whatever opens a record, the list gives the id with which its read sends that address.
func TestARecordHasTheIDThatItsReadTakes(t *testing.T) {
	const script = `<script>function view(no) { location.href = "/memo/view?no=" + no }</script>`
	for record, want := range map[string]string{
		`<li><a href="/memo.php?mode=view&no=#&row=9#">Notice number #</a> 2026-11-01`:                "/memo.php?mode=view&no=11",
		`<li><a href="/memo/view.do;jsessionid=A1?no=#">Notice number #</a> 2026-11-01`:               "/memo/view.do?no=11",
		`<li><a href=/memos/#/about-#-day>Notice number #</a> 2026-11-01`:                             "/memos/11",
		`<li data-id=9#><a href="/memos/caf%C3%A9%20#.html">Notice number #</a> 2026-11-01`:           "/memos/caf%C3%A9%2011.html",
		`<li onclick="location.href='/memos/#'"><a href="javascript:void(0)">Notice number #</a><p>x`: "/memos/11",
		`<li data-href=/memos/#><h3>Notice number #</h3> 2026-11-01`:                                  "/memos/11",
		`<li><a href="javascript:view(#)">Notice number #</a> 2026-11-01`:                             "/memo/view?no=11",
		`<li><h3>Notice number #</h3><a href=/u/#>Sailor #</a> <a href=/memos/#>Read more</a>`:        "/memos/11",
		`<li><h3><a href=//x.example/#>Notice number #</a></h3><a href=/memos/k#>permalink</a>`:       "/memos/k11",
	} {
		a := site("/list", script+`<ul>`+repeat(11, 5, record)+`</ul>`)
		s, text := finish(t, draftPages, a)
		if s.Operation("get-memo") == nil {
			t.Errorf("%s gives only %v", record, s.OperationNames())
			continue
		}
		id, _ := jsontree.Find(call(t, s, s.Operations[0].Name, a), "/items/0/id")
		equal(t, request(t, s, "get-memo", fmt.Sprintf(`{"id":%s}`, jsontree.Encode(id))), "GET "+want)
		contains(t, text, "!A1", "!only by script")
	}
}

func TestRecordsThatOnlyAScriptOpensAreReported(t *testing.T) {
	s, text := finish(t, draftPages, site("/list", strings.ReplaceAll(notices(1, 5), "href=/board/", "href=# onclick=app.show")))
	equal(t, fmt.Sprint(len(s.Operations)), "1")
	contains(t, text, "open only by script", "itda record")
}

func BenchmarkLearnRecord(b *testing.B) {
	for _, comments := range []int{30, 300, 3000} {
		record := func(id int) *extract.Answer {
			return site("/board/"+strconv.Itoa(id), repeat(id, 1, `<h1>Harbour notice number #</h1><div><p>Pier # is shut.</div>`)+
				repeat(id*comments, comments, `<div class=comment><b>From:</b> <a class=author href=/u/#>Sailor #</a><p>Thanks for #.</div>`))
		}
		b.Run(strconv.Itoa(comments), func(b *testing.B) {
			for b.Loop() {
				finish(b, draftPages, site("/board", notices(1, 5)), record(1), record(2))
			}
		})
	}
}

func TestALabelThatOneSampleLacksIsKeptAndSoAreTags(t *testing.T) {
	const (
		phone = `<li><span class=name>Phone:</span> 555 010#`
		rest  = `<li><span class=name>Berth:</span> North #<li><span class=name>Hours:</span> # to 9</ul>
			<span>10.0.1.4#</span> <a rel=tag href=/tags/#>Pier #</a><div id=version>Last edited 2026-03-0# (version #)</div>`
	)
	record := func(n int, first string) *extract.Answer {
		return site(fmt.Sprint("/board/", n), repeat(n, 1, `<h1>Harbour notice number #</h1><ul>`+first+rest))
	}
	s, text := finish(t, draftPages, site("/board", notices(1, 5)), record(1, ""), record(2, phone))
	contains(t, jsontree.Text(call(t, s, "get-post", record(3, phone))), `"phone":"555 0103"`, `"tags":["Pier 3"]`, `!"published_at":"10.`)
	contains(t, text, `!body: {selector: "#version"`)
}

func TestARecordMayLackTheLabelThatBothSamplesHave(t *testing.T) {
	const firm, rest = `<tr><th>Firm<td>Harbour notice number #`, `<tr><th>Berth<td>North #<tr><th>Phone<td>55#</table>`
	record := func(n int, first string) *extract.Answer {
		return site(fmt.Sprint("/board/", n), repeat(n, 1, `<table>`+first+rest))
	}
	s, _ := finish(t, draftPages, site("/board", notices(1, 5)), record(1, firm), record(2, firm))
	contains(t, jsontree.Text(call(t, s, "get-post", record(3, ""))), `"firm":null`, `"berth":"North 3"`)
	if _, err := site("/board/4", "<p>We have moved").Data(extract.Want{Response: s.Operation("get-post").Response}); err == nil {
		t.Error("another page passes for a record")
	}
}
