// Package race tells tests when the race detector makes them too slow or too large.
package race
