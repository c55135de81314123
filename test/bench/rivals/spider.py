# Usage: python3 spider.py CONCURRENCY QUERY_URL…
import sys

from scrapy import Spider
from scrapy.crawler import CrawlerProcess

concurrency, *queries = sys.argv[1:]


class Parts(Spider):
    name = "parts"
    start_urls = queries

    def parse(self, response):
        for part in response.css(".part"):
            yield {
                "url": response.urljoin(part.css(".title a::attr(href)").get()),
                "fields": {
                    name: part.css(f".{name} ::text").get()
                    for name in ("title", "summary", "category", "region", "price")
                },
            }
        yield from response.follow_all(css="a.next")


process = CrawlerProcess(
    {
        "CONCURRENT_REQUESTS_PER_DOMAIN": int(concurrency),
        "FEEDS": {"records.jsonl": {"format": "jsonlines"}},
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
    }
)
process.crawl(Parts)
process.start()
