// Package pdftest writes small PDFs for tests.
package pdftest

import "fmt"

// File returns a PDF of these objects, numbered from 1. The first is the tree of pages.
func File(objects ...string) []byte {
	objects = append(objects, "<</Type/Catalog/Pages 1 0 R>>")
	file := []byte("%PDF-1.4\n")
	table := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const end = "%strailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"
	return fmt.Appendf(file, end, table, len(objects)+1, len(objects), len(file))
}

// Stream returns a stream object with these further keys.
func Stream(keys, contents string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(contents), keys, contents)
}

// Page returns a PDF of one page, which has Helvetica as /F. More objects are numbered from 4.
func Page(operators string, more ...string) []byte {
	const resources = "/Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>/Own 4 0 R>>/XObject<</X 4 0 R>>>>"
	return File(append([]string{
		"<</Type/Pages/Kids[2 0 R]/Count 1" + resources + ">>", "<</Type/Page/Contents 3 0 R>>", Stream("", operators),
	}, more...)...)
}
