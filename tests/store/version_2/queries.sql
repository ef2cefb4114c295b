CREATE VIEW documents  AS FROM 'out/documents/*.parquet';
CREATE VIEW sentences  AS FROM 'out/sentences/*.parquet';
CREATE VIEW mentions   AS FROM 'out/mentions/*.parquet';
CREATE VIEW links      AS FROM 'out/links/*.parquet';
CREATE VIEW identities AS FROM 'out/identities/*.parquet';
CREATE VIEW posts      AS FROM 'out/posts/*.parquet';
CREATE VIEW quotes     AS FROM 'out/quotes/*.parquet';

-- --
CREATE VIEW named AS
SELECT m.mention_id, m.doc_key, m.doc_id, m.field, m.sentence_index, m.start_char, m.end_char,
       m.text, m.lang, m.published, l.story_id, i.identity_id, i.label, i.name, i.kb_id
FROM links l
JOIN mentions m ON m.mention_id = l.mention_id
JOIN identities i ON i.identity_id = l.identity_id
WHERE l.counted;

CREATE VIEW current_ids AS
SELECT identity_id AS any_id, coalesce(merged_into, identity_id) AS identity_id
FROM identities;

-- --
SELECT name, count(DISTINCT story_id) AS stories, count(*) AS mentions
FROM named
WHERE label = 'PER' AND published > (SELECT max(published) FROM documents) - INTERVAL 7 DAY
GROUP BY identity_id, name
ORDER BY stories DESC, mentions DESC
LIMIT 20;

-- --
SELECT lang, text, count(*) AS mentions
FROM named
WHERE kb_id = 'Q30'
GROUP BY ALL
ORDER BY mentions DESC, text;

-- --
WITH people AS (SELECT DISTINCT story_id, identity_id, name FROM named WHERE label = 'PER')
SELECT a.name AS person, b.name AS other, count(*) AS stories
FROM people a
JOIN people b ON a.story_id = b.story_id AND (a.name, a.identity_id) < (b.name, b.identity_id)
GROUP BY a.identity_id, b.identity_id, a.name, b.name
ORDER BY stories DESC
LIMIT 20;

-- --
SELECT DISTINCT d.doc_id, d.published,
       substring(CASE s.field WHEN 'title' THEN d.title WHEN 'lead' THEN d.lead ELSE d.text END,
                 s.start_char + 1, s.end_char - s.start_char) AS sentence
FROM named m
JOIN sentences s USING (doc_key, field, sentence_index)
JOIN documents d USING (doc_key)
WHERE m.name = 'Hà Nội'
ORDER BY d.published DESC
LIMIT 20;

-- --
WITH RECURSIVE within (identity_id, holder) AS (
    SELECT identity_id, identity_id FROM identities WHERE label = 'LOC'
    UNION
    SELECT w.identity_id, coalesce(i.successor_id, i.part_of)
    FROM within w JOIN identities i ON i.identity_id = w.holder
)
SELECT p.name AS province, count(DISTINCT n.story_id) AS stories
FROM named n
JOIN within w USING (identity_id)
JOIN identities p ON p.identity_id = w.holder
JOIN identities country ON country.identity_id = p.part_of
WHERE country.kb_id = 'Q881' AND p.successor_id IS NULL
GROUP BY p.identity_id, p.name
ORDER BY stories DESC;

-- --
CREATE TABLE watchlist AS SELECT identity_id AS any_id FROM identities WHERE name = 'Hà Nội';

SELECT DISTINCT name, doc_id, published
FROM watchlist JOIN current_ids USING (any_id) JOIN named USING (identity_id)
ORDER BY published DESC;

-- --
SELECT i.name, count(DISTINCT l.story_id) AS stories
FROM links l JOIN identities i USING (identity_id)
WHERE l.role = 'byline' AND i.label = 'PER'
GROUP BY i.identity_id, i.name
ORDER BY stories DESC
LIMIT 20;

-- --
SELECT who.name AS person, mode(p.title) AS title, org.name AS organisation,
       arg_max(p.status, coalesce(who.published, '-infinity')) AS latest_status,
       count(DISTINCT who.story_id) AS stories
FROM posts p
JOIN named who ON who.mention_id = p.person_mention_id
LEFT JOIN links l ON l.mention_id = p.organisation_mention_id
LEFT JOIN identities org ON org.identity_id = l.identity_id
GROUP BY who.identity_id, who.name, org.identity_id, org.name, lower(p.title)
ORDER BY stories DESC, person
LIMIT 20;

-- --
SELECT who.name AS speaker, q.text, min(who.published) AS published
FROM quotes q
JOIN named who ON who.mention_id = q.speaker_mention_id
GROUP BY who.identity_id, who.name, who.story_id, q.text
ORDER BY published DESC
LIMIT 20;
