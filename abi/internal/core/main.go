// Core is libompi-go.so, which libmpi.so loads. It joins package cmpi to C, in both directions.
package main

func main() {}
