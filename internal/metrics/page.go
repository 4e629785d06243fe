package metrics

import (
	"cmp"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
)

func encode(w io.Writer, format expfmt.Format, all []*dto.MetricFamily) error {
	encoder := expfmt.NewEncoder(w, format)
	for _, family := range all {
		if err := encoder.Encode(family); err != nil {
			return err
		}
	}
	return nil
}

// servePage answers a scrape in the format that it asks for.
func servePage(w http.ResponseWriter, r *http.Request, all []*dto.MetricFamily) {
	format, body := expfmt.NegotiateAccept(r.Header, expfmt.DefaultAcceptedFormats()...), io.Writer(w)
	w.Header().Set("Content-Type", string(format))
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
		compressed := gzip.NewWriter(w)
		defer compressed.Close() //nolint:errcheck // as below
		body = compressed
	}
	_ = encode(body, format, all) // it fails only if the scraper has gone
}

// writePage replaces a file in one step, so that a reader never sees half of it.
func writePage(path string, all []*dto.MetricFamily) error {
	file, err := os.CreateTemp(filepath.Split(path))
	if err != nil {
		return err
	}
	defer os.Remove(file.Name()) //nolint:errcheck // it is gone if all went well
	if err := cmp.Or(encode(file, expfmt.NewFormat(expfmt.TypeTextPlain), all), file.Chmod(0o644), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
