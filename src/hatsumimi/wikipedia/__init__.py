"""Wikipedia dumps into articles: prose, links and hypernyms."""
