-- Reduces a click log to the counts that feedaudit needs. It reads one table and writes nothing.
-- Export the whole result, as CSV or Parquet, then run: feedaudit audit FILE
WITH feedaudit_text AS (
  -- The only step that names the log. Columns are read as text, so that any type will do.
  -- The reader is whichever usual column the log has. Only how far readers differ leaves the warehouse.
  SELECT
    CAST('' AS STRING) AS group_key,
    COALESCE(TRIM(BOTH ' ' FROM CAST(`feed` AS STRING)), '') AS feed_1_text,
    CASE
      WHEN TYPEOF(`feed`) = 'float' THEN 16777216
      WHEN TYPEOF(`feed`) IN ('float', 'double') THEN 9007199254740992
    END AS feed_1_limit,
    COALESCE(TRIM(BOTH ' ' FROM CAST(`item` AS STRING)), '') AS item_1_text,
    CASE
      WHEN TYPEOF(`item`) = 'float' THEN 16777216
      WHEN TYPEOF(`item`) IN ('float', 'double') THEN 9007199254740992
    END AS item_1_limit,
    LOWER(COALESCE(TRIM(BOTH ' ' FROM CAST(`rank` AS STRING)), '')) AS rank_text,
    LOWER(COALESCE(TRIM(BOTH ' ' FROM CAST(`click` AS STRING)), '')) AS click_text,
    CAST(NULL AS STRING) AS `user_id`, CAST(NULL AS STRING) AS `userid`, CAST(NULL AS STRING) AS `reader_id`, CAST(NULL AS STRING) AS `readerid`, CAST(NULL AS STRING) AS `reader`, CAST(NULL AS STRING) AS `user_uuid`, CAST(NULL AS STRING) AS `useruuid`, CAST(NULL AS STRING) AS `user_hash`, CAST(NULL AS STRING) AS `userhash`, CAST(NULL AS STRING) AS `user_key`, CAST(NULL AS STRING) AS `userkey`, CAST(NULL AS STRING) AS `customer_id`, CAST(NULL AS STRING) AS `customerid`, CAST(NULL AS STRING) AS `member_id`, CAST(NULL AS STRING) AS `memberid`, CAST(NULL AS STRING) AS `account_id`, CAST(NULL AS STRING) AS `accountid`, CAST(NULL AS STRING) AS `visitor_id`, CAST(NULL AS STRING) AS `visitorid`, CAST(NULL AS STRING) AS `client_id`, CAST(NULL AS STRING) AS `clientid`, CAST(NULL AS STRING) AS `user_pseudo_id`, CAST(NULL AS STRING) AS `userpseudoid`, CAST(NULL AS STRING) AS `anonymous_id`, CAST(NULL AS STRING) AS `anonymousid`, CAST(NULL AS STRING) AS `anon_id`, CAST(NULL AS STRING) AS `anonid`, CAST(NULL AS STRING) AS `cookie_id`, CAST(NULL AS STRING) AS `cookieid`, CAST(NULL AS STRING) AS `device_id`, CAST(NULL AS STRING) AS `deviceid`,
    TRIM(BOTH ' ' FROM COALESCE(CAST(`user_id` AS STRING), CAST(`userid` AS STRING), CAST(`reader_id` AS STRING), CAST(`readerid` AS STRING), CAST(`reader` AS STRING), CAST(`user_uuid` AS STRING), CAST(`useruuid` AS STRING), CAST(`user_hash` AS STRING), CAST(`userhash` AS STRING), CAST(`user_key` AS STRING), CAST(`userkey` AS STRING), CAST(`customer_id` AS STRING), CAST(`customerid` AS STRING), CAST(`member_id` AS STRING), CAST(`memberid` AS STRING), CAST(`account_id` AS STRING), CAST(`accountid` AS STRING), CAST(`visitor_id` AS STRING), CAST(`visitorid` AS STRING), CAST(`client_id` AS STRING), CAST(`clientid` AS STRING), CAST(`user_pseudo_id` AS STRING), CAST(`userpseudoid` AS STRING), CAST(`anonymous_id` AS STRING), CAST(`anonymousid` AS STRING), CAST(`anon_id` AS STRING), CAST(`anonid` AS STRING), CAST(`cookie_id` AS STRING), CAST(`cookieid` AS STRING), CAST(`device_id` AS STRING), CAST(`deviceid` AS STRING), '')) AS reader_text
  FROM `impressions` AS feedaudit_log
),
parsed AS (
  -- A value that is not a number becomes null. The id 7.0 is 7, and one that is missing or rounded becomes empty.
  SELECT
    *,
    CASE
      WHEN feed_1_text IN (CHR(92) || 'N', 'NULL', 'null', 'NA', 'N/A', '<NA>', '#N/A', 'NaN', 'nan', 'None') THEN ''
      WHEN feed_1_limit IS NULL AND NOT REGEXP_REPLACE(feed_1_text, '^-?((0|[1-9][0-9]*)[.]0+|[0-9]([.,][0-9]+)?[eE][+][0-9]{2}|[1-9][.][0-9]+[eE][0-9]{1,2})$', '') = '' THEN feed_1_text
      WHEN feed_1_limit IS NULL AND REGEXP_REPLACE(feed_1_text, '^-?[0-9]([.,][0-9]+E|E|[.,][0-9]{4,14}e)[+][0-9]{2}$', '') = '' THEN ''
      WHEN feed_1_limit IS NULL AND REGEXP_REPLACE(feed_1_text, '^-?[1-9][0-9]{15,}[.](0{2,5}|0{7,})$', '') = '' THEN REGEXP_REPLACE(feed_1_text, '[.]0+$', '')
      WHEN NOT COALESCE(ABS(TRY_CAST(feed_1_text AS DOUBLE)) < COALESCE(feed_1_limit, 9007199254740992), FALSE) THEN ''
      WHEN TRY_CAST(feed_1_text AS DOUBLE) = FLOOR(TRY_CAST(feed_1_text AS DOUBLE)) THEN CAST(CAST(TRY_CAST(feed_1_text AS DOUBLE) AS BIGINT) AS STRING)
      ELSE feed_1_text
    END AS feed_1,
    CASE
      WHEN item_1_text IN (CHR(92) || 'N', 'NULL', 'null', 'NA', 'N/A', '<NA>', '#N/A', 'NaN', 'nan', 'None') THEN ''
      WHEN item_1_limit IS NULL AND NOT REGEXP_REPLACE(item_1_text, '^-?((0|[1-9][0-9]*)[.]0+|[0-9]([.,][0-9]+)?[eE][+][0-9]{2}|[1-9][.][0-9]+[eE][0-9]{1,2})$', '') = '' THEN item_1_text
      WHEN item_1_limit IS NULL AND REGEXP_REPLACE(item_1_text, '^-?[0-9]([.,][0-9]+E|E|[.,][0-9]{4,14}e)[+][0-9]{2}$', '') = '' THEN ''
      WHEN item_1_limit IS NULL AND REGEXP_REPLACE(item_1_text, '^-?[1-9][0-9]{15,}[.](0{2,5}|0{7,})$', '') = '' THEN REGEXP_REPLACE(item_1_text, '[.]0+$', '')
      WHEN NOT COALESCE(ABS(TRY_CAST(item_1_text AS DOUBLE)) < COALESCE(item_1_limit, 9007199254740992), FALSE) THEN ''
      WHEN TRY_CAST(item_1_text AS DOUBLE) = FLOOR(TRY_CAST(item_1_text AS DOUBLE)) THEN CAST(CAST(TRY_CAST(item_1_text AS DOUBLE) AS BIGINT) AS STRING)
      ELSE item_1_text
    END AS item_1,
    TRY_CAST(rank_text AS DOUBLE) AS rank_value,
    CASE
      WHEN click_text IN ('true', 't', 'yes', 'y') THEN 1
      WHEN click_text IN ('false', 'f', 'no', 'n') THEN 0
      ELSE TRY_CAST(click_text AS DOUBLE)
    END AS click_value,
    CASE WHEN click_text IN ('', 'na', 'n/a', 'nan', 'null', 'none', '<na>', CHR(92) || 'n') THEN 1 ELSE 0 END AS click_blank,
    0 AS displayed_blank
  FROM feedaudit_text
),
checked AS (
  -- A faulty row is counted as one, so that the reader can refuse the log.
  SELECT
    *,
    CASE
      WHEN feed_1 = '' THEN 'no_feed'
      WHEN item_1 = '' THEN 'no_item'
      WHEN NOT COALESCE(rank_value BETWEEN 0 AND 65535 AND rank_value = FLOOR(rank_value), FALSE) THEN 'bad_rank'
      WHEN click_blank = 0 AND NOT COALESCE(click_value BETWEEN 0 AND 1000000 AND click_value = FLOOR(click_value), FALSE) THEN 'bad_click'
    END AS value_fault,
    CASE WHEN rank_value BETWEEN 0 AND 65535 AND rank_value = FLOOR(rank_value) THEN CAST(rank_value AS BIGINT) END AS served_rank,
    CASE WHEN click_blank = 0 AND click_value > 0 THEN 1 ELSE 0 END AS clicked,
    CASE WHEN click_blank = 0 AND click_value > 1 THEN 1 ELSE 0 END AS clicked_again,
    0 AS shown
  FROM parsed
),
served AS (
  -- What each row needs to know of its feed.
  SELECT
    *,
    COALESCE(value_fault, CASE WHEN LAG(served_rank) OVER by_rank = served_rank THEN 'rank_twice' END) AS fault,
    CASE WHEN ROW_NUMBER() OVER by_rank = 1 THEN 1 ELSE 0 END AS starts_feed,
    CASE WHEN MIN(CASE WHEN clicked = 1 THEN served_rank END) OVER whole_feed < served_rank THEN 1 ELSE 0 END AS is_preceded,
    COUNT(*) OVER whole_feed AS feed_length,
    SUM(clicked) OVER whole_feed AS feed_clicks,
    SUM(served_rank) OVER whole_feed AS rank_sum,
    SUM(served_rank * served_rank) OVER whole_feed AS rank_square_sum
  FROM checked
  WINDOW by_rank AS (PARTITION BY group_key, feed_1 ORDER BY served_rank),
    whole_feed AS (PARTITION BY group_key, feed_1 ORDER BY served_rank ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
),
counted AS (
  -- Every count of the result, in one pass.
  SELECT
    CASE
      WHEN GROUPING(item_1) = 0 THEN 'cell'
      WHEN GROUPING(feed_clicks) = 0 THEN 'profile'
      WHEN fault IS NULL THEN 'total'
      ELSE 'fault'
    END AS feedaudit_section,
    group_key, item_1, feed_length,
    fault AS label,
    MIN(served_rank) AS rank,
    COUNT(*) AS impressions,
    SUM(clicked) AS clicks,
    SUM(is_preceded) AS preceded,
    SUM(clicked * is_preceded) AS clicks_preceded,
    SUM(shown) AS displayed,
    SUM(shown * is_preceded) AS displayed_preceded,
    feed_clicks, rank_sum, rank_square_sum,
    SUM(starts_feed) AS feeds,
    SUM(clicked * served_rank) AS clicked_rank_sum,
    SUM(clicked_again) AS several_clicks,
    SUM(click_blank) AS blank_clicks,
    SUM(displayed_blank) AS blank_displays,
    SUM(CASE WHEN served_rank = 0 THEN 1 ELSE 0 END) AS at_rank_zero,
    SUM(CASE WHEN served_rank = 1 THEN 1 ELSE 0 END) AS at_rank_one
  FROM served
  GROUP BY GROUPING SETS (
    (group_key, item_1, served_rank, feed_length),
    (group_key, feed_clicks, feed_length, rank_sum, rank_square_sum),
    (group_key, fault)
  )
),
hashed AS (
  -- A hash of each item's own counts. Ordering by it keeps nothing of the items' ids.
  SELECT
    *,
    SUM(CASE
      WHEN feedaudit_section <> 'cell' THEN -1
      WHEN impressions < 1 THEN 0
      ELSE 1 + CAST(CONV(SUBSTR(SHA2(CONCAT_WS('|', rank, feed_length, impressions, clicks, preceded, clicks_preceded, displayed, displayed_preceded), 256), 1, 8), 16, 10) AS BIGINT)
    END) OVER (PARTITION BY group_key, item_1) AS counts_hash
  FROM counted
),
numbered AS (
  -- Items are numbered from 0. The other rows come last, so their number is the count of items.
  SELECT
    *,
    DENSE_RANK() OVER (PARTITION BY group_key ORDER BY counts_hash DESC, item_1) - 1 AS item_number
  FROM hashed
),
tallied AS (
  -- What leaves the warehouse: counts, and no id.
  SELECT
    feedaudit_section, group_key,
    CASE WHEN feedaudit_section = 'total' THEN 'feedaudit_version=2&groups=0&feeds=1&displayed=0&filtered=0&suppress=1' ELSE COALESCE(label, '') END AS label,
    CAST(CASE WHEN feedaudit_section IN ('total', 'cell') THEN COALESCE(item_number, 0) ELSE 0 END AS BIGINT) AS item_number,
    CAST(CASE WHEN feedaudit_section IN ('total', 'cell', 'viewpoint') THEN COALESCE(rank, 0) ELSE 0 END AS BIGINT) AS rank,
    CAST(CASE WHEN feedaudit_section IN ('cell', 'profile') THEN COALESCE(feed_length, 0) ELSE 0 END AS BIGINT) AS feed_length,
    CAST(CASE WHEN feedaudit_section IN ('total', 'fault', 'cell', 'viewpoint') THEN COALESCE(impressions, 0) ELSE 0 END AS BIGINT) AS impressions,
    CAST(CASE WHEN feedaudit_section IN ('total', 'cell') THEN COALESCE(clicks, 0) ELSE 0 END AS BIGINT) AS clicks,
    CAST(CASE WHEN feedaudit_section IN ('cell') THEN COALESCE(preceded, 0) ELSE 0 END AS BIGINT) AS preceded,
    CAST(CASE WHEN feedaudit_section IN ('cell') THEN COALESCE(clicks_preceded, 0) ELSE 0 END AS BIGINT) AS clicks_preceded,
    CAST(CASE WHEN feedaudit_section IN ('cell') THEN COALESCE(displayed, 0) ELSE 0 END AS BIGINT) AS displayed,
    CAST(CASE WHEN feedaudit_section IN ('cell') THEN COALESCE(displayed_preceded, 0) ELSE 0 END AS BIGINT) AS displayed_preceded,
    CAST(CASE WHEN feedaudit_section IN ('profile') THEN COALESCE(feed_clicks, 0) ELSE 0 END AS BIGINT) AS feed_clicks,
    CAST(CASE WHEN feedaudit_section IN ('profile') THEN COALESCE(rank_sum, 0) ELSE 0 END AS BIGINT) AS rank_sum,
    CAST(CASE WHEN feedaudit_section IN ('profile') THEN COALESCE(rank_square_sum, 0) ELSE 0 END AS BIGINT) AS rank_square_sum,
    CAST(CASE WHEN feedaudit_section IN ('profile', 'left_out') THEN COALESCE(feeds, 0) ELSE 0 END AS BIGINT) AS feeds,
    CAST(CASE WHEN feedaudit_section IN ('profile') THEN COALESCE(clicked_rank_sum, 0) ELSE 0 END AS BIGINT) AS clicked_rank_sum,
    CAST(CASE WHEN feedaudit_section IN ('total') THEN COALESCE(several_clicks, 0) ELSE 0 END AS BIGINT) AS several_clicks,
    CAST(CASE WHEN feedaudit_section IN ('total') THEN COALESCE(blank_clicks, 0) ELSE 0 END AS BIGINT) AS blank_clicks,
    CAST(CASE WHEN feedaudit_section IN ('total') THEN COALESCE(blank_displays, 0) ELSE 0 END AS BIGINT) AS blank_displays,
    CAST(CASE WHEN feedaudit_section IN ('total') THEN COALESCE(at_rank_zero, 0) ELSE 0 END AS BIGINT) AS at_rank_zero,
    CAST(CASE WHEN feedaudit_section IN ('total') THEN COALESCE(at_rank_one, 0) ELSE 0 END AS BIGINT) AS at_rank_one,
    CAST(0 AS BIGINT) AS sum_digits,
    CAST(0 AS BIGINT) AS sum_exponent
  FROM numbered
),
sample_shares AS (
  -- The checks on a row's company use a sample, so their cost does not grow with the log.
  SELECT
    group_key,
    CAST(LEAST(1048576, 4194304 / COUNT(*) OVER ()) AS DOUBLE) / COUNT(*) AS sample_share
  FROM checked
  GROUP BY group_key
),
sampled AS (
  -- Whole feeds, chosen by a hash of their ids.
  SELECT
    group_key, feed_1, item_1, served_rank, clicked, shown, sample_share,
    FIRST_VALUE(CASE WHEN LOWER(reader_text) NOT IN ('', 'na', 'n/a', 'nan', 'null', 'none', '<na>', CHR(92) || 'n') THEN (XXHASH64(reader_text) & 281474976710655) END) OVER (PARTITION BY group_key, feed_1 ORDER BY served_rank) AS reader_hash,
    ROW_NUMBER() OVER (PARTITION BY group_key, feed_1 ORDER BY served_rank) AS place,
    COUNT(*) OVER (PARTITION BY group_key, feed_1) AS feed_length,
    SUM(clicked) OVER (PARTITION BY group_key, feed_1) AS feed_clicks
  FROM checked JOIN sample_shares USING (group_key)
  WHERE value_fault IS NULL AND (XXHASH64(CONCAT_WS('|', group_key, feed_1)) & 281474976710655) < sample_share * 281474976710656
),
sample_rows AS (
  -- Feeds are numbered, and ranks count from 1.
  SELECT
    group_key, item_1, place, feed_length, clicked, reader_hash, sample_share,
    DENSE_RANK() OVER (ORDER BY group_key, feed_1) AS feed_number,
    served_rank + CASE WHEN MIN(served_rank) OVER () = 0 THEN 1 ELSE 0 END AS true_rank
  FROM sampled
),
top_counted AS (
  -- How often each item is among the top 10 rows of a feed.
  SELECT
    *,
    SUM(CASE WHEN place <= 10 THEN 1 ELSE 0 END) OVER (PARTITION BY group_key, item_1) AS item_top_rows
  FROM sample_rows
),
item_ordered AS (
  -- Items are numbered, the most often on top first.
  SELECT
    *,
    DENSE_RANK() OVER (PARTITION BY group_key ORDER BY item_top_rows DESC, item_1) AS item_number
  FROM top_counted
),
coded AS (
  -- A top row with one of the 512 commonest items gets a code, which holds that item's count.
  SELECT
    group_key, feed_number, item_number, place, true_rank, feed_length, clicked, reader_hash, sample_share,
    CASE WHEN place <= 10 AND item_top_rows > MAX(CASE WHEN item_number = 513 THEN item_top_rows ELSE 0 END) OVER (PARTITION BY group_key) THEN item_top_rows * 1024 + item_number END AS code,
    CAST(SUM(CASE WHEN place <= 10 THEN LEAST(feed_length, 10) - 1 ELSE 0 END) OVER (PARTITION BY group_key) AS DOUBLE) / POWER(SUM(CASE WHEN place <= 10 THEN 1 ELSE 0 END) OVER (PARTITION BY group_key), 2) AS pair_chance
  FROM item_ordered
),
with_codes AS (
  -- Each row learns the codes in its feed.
  SELECT
    *,
    MAX(CASE WHEN place = 1 THEN code END) OVER (PARTITION BY feed_number) AS code_1,
    MAX(CASE WHEN place = 2 THEN code END) OVER (PARTITION BY feed_number) AS code_2,
    MAX(CASE WHEN place = 3 THEN code END) OVER (PARTITION BY feed_number) AS code_3,
    MAX(CASE WHEN place = 4 THEN code END) OVER (PARTITION BY feed_number) AS code_4,
    MAX(CASE WHEN place = 5 THEN code END) OVER (PARTITION BY feed_number) AS code_5,
    MAX(CASE WHEN place = 6 THEN code END) OVER (PARTITION BY feed_number) AS code_6,
    MAX(CASE WHEN place = 7 THEN code END) OVER (PARTITION BY feed_number) AS code_7,
    MAX(CASE WHEN place = 8 THEN code END) OVER (PARTITION BY feed_number) AS code_8,
    MAX(CASE WHEN place = 9 THEN code END) OVER (PARTITION BY feed_number) AS code_9,
    MAX(CASE WHEN place = 10 THEN code END) OVER (PARTITION BY feed_number) AS code_10
  FROM coded
),
paired AS (
  -- A row with a code is paired with each top place. Any other row is kept once.
  SELECT
    group_key, feed_number, item_number, place, true_rank, feed_length, clicked, reader_hash, sample_share, code, pair_chance,
    CASE
      WHEN other_place = 1 THEN code_1
      WHEN other_place = 2 THEN code_2
      WHEN other_place = 3 THEN code_3
      WHEN other_place = 4 THEN code_4
      WHEN other_place = 5 THEN code_5
      WHEN other_place = 6 THEN code_6
      WHEN other_place = 7 THEN code_7
      WHEN other_place = 8 THEN code_8
      WHEN other_place = 9 THEN code_9
      WHEN other_place = 10 THEN code_10
    END AS other
  FROM with_codes CROSS JOIN (VALUES (1), (2), (3), (4), (5), (6), (7), (8), (9), (10)) AS other_places (other_place)
  WHERE other_place = 1 OR (code IS NOT NULL AND other_place <= feed_length)
),
pair_ratios AS (
  -- How much more often than by chance each pair is served together elsewhere.
  SELECT
    group_key, feed_number, item_number, place, true_rank, feed_length, clicked, reader_hash, sample_share,
    CASE WHEN code <> other THEN LN((COUNT(*) OVER (PARTITION BY group_key, code, other) - 1 + 5) / (pair_chance * FLOOR(code / 1024) * FLOOR(other / 1024) + 5)) ELSE 0 END AS log_ratio
  FROM paired
),
typical AS (
  -- Typicality: how usual a row's company is for its item. `one` makes what follows floating-point.
  SELECT
    group_key, feed_number, item_number, place, true_rank, feed_length, clicked, reader_hash, sample_share,
    SUM(log_ratio) AS typicality,
    CAST(1 AS DOUBLE) AS one
  FROM pair_ratios
  GROUP BY group_key, feed_number, item_number, place, true_rank, feed_length, clicked, reader_hash, sample_share
),
with_items AS (
  -- Standing: how high a row's item is served elsewhere. A row draws about 1 / rank of a look.
  -- What a severity expects of each row, and how deep the row is for its item.
  SELECT
    *,
    (SUM((0.5 - (one * place - 0.5) / feed_length)) OVER (PARTITION BY group_key, item_number) - (0.5 - (one * place - 0.5) / feed_length)) / (SUM(one) OVER (PARTITION BY group_key, item_number) - 1 + 2) AS standing,
    SUM(true_rank) OVER (PARTITION BY group_key, item_number) AS item_rank_sum,
    SUM(one * clicked) OVER (PARTITION BY group_key, item_number) / SUM(one / true_rank) OVER (PARTITION BY group_key, item_number) AS item_appeal,
    LN(one * true_rank) - SUM(LN(one * true_rank) / true_rank) OVER (PARTITION BY group_key, item_number) / SUM(one / true_rank) OVER (PARTITION BY group_key, item_number) AS log_rank_offset,
    SUM(clicked) OVER (PARTITION BY group_key, item_number) * POWER(one * true_rank, -1) / SUM(POWER(one * true_rank, -1)) OVER (PARTITION BY group_key, item_number) AS clicked_expected_0,
    LN(one * true_rank) - SUM(POWER(one * true_rank, -1) * LN(one * true_rank)) OVER (PARTITION BY group_key, item_number) / SUM(POWER(one * true_rank, -1)) OVER (PARTITION BY group_key, item_number) AS clicked_offset_0
  FROM typical
),
with_standing AS (
  -- The standing of a row's neighbours, and of the top other rows, its rivals.
  -- Feeds are parted in two by what they served.
  -- The set of items that a feed served, in whatever order.
  -- Items fall into clusters by their counts, not their ids.
  -- A step of Newton's method for that severity.
  SELECT
    *,
    (COALESCE(LAG(standing, 1) OVER (PARTITION BY feed_number ORDER BY place), 0) + COALESCE(LEAD(standing, 1) OVER (PARTITION BY feed_number ORDER BY place), 0)) / 1
      + (COALESCE(LAG(standing, 2) OVER (PARTITION BY feed_number ORDER BY place), 0) + COALESCE(LEAD(standing, 2) OVER (PARTITION BY feed_number ORDER BY place), 0)) / 2
      + (COALESCE(LAG(standing, 3) OVER (PARTITION BY feed_number ORDER BY place), 0) + COALESCE(LEAD(standing, 3) OVER (PARTITION BY feed_number ORDER BY place), 0)) / 3 AS neighbours,
    COALESCE(SUM(standing * GREATEST(0, 1 - (place - 1) / LEAST(12, 0.6 * (one * feed_length))) - standing * GREATEST(0, 1 - (place - 2) / LEAST(12, 0.6 * (one * feed_length)))) OVER (PARTITION BY feed_number ORDER BY place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
      + SUM(standing * GREATEST(0, 1 - (place - 2) / LEAST(12, 0.6 * (one * feed_length)))) OVER (PARTITION BY feed_number) - standing * GREATEST(0, 1 - (place - 2) / LEAST(12, 0.6 * (one * feed_length))) AS rivals,
    MOD(MOD(SUM(true_rank * MOD(item_rank_sum, 1009)) OVER (PARTITION BY feed_number), 1009), 2) AS half,
    1.5 * SUM(one / true_rank) OVER (PARTITION BY group_key) / GREATEST(1, SUM(clicked) OVER (PARTITION BY group_key)) AS prior_looks,
    SUM(CAST((XXHASH64(CAST(item_number AS STRING)) & 281474976710655) AS DECIMAL(20, 0))) OVER (PARTITION BY feed_number) AS item_set,
    MOD(item_rank_sum, 32) AS item_cluster,
    LEAST(5, GREATEST(-2, 1 - SUM((clicked - clicked_expected_0) * clicked_offset_0) OVER (PARTITION BY group_key) / (1 + SUM(clicked_expected_0 * POWER(clicked_offset_0, 2)) OVER (PARTITION BY group_key)))) AS clicked_severity_1
  FROM with_items
),
with_rivals AS (
  -- Rivals are compared within item and feed length.
  -- An item's appeal is learnt on the other half.
  -- A part is the rows of one cell in one set.
  -- What a severity expects of each row, and how deep the row is for its item.
  SELECT
    *,
    rivals - AVG(rivals) OVER (PARTITION BY group_key, item_number, feed_length) AS rival_offset,
    ((half * SUM((1 - half) * one * clicked) OVER (PARTITION BY group_key, item_number) + (1 - half) * SUM(half * one * clicked) OVER (PARTITION BY group_key, item_number)) + 1.5)
      / ((half * SUM((1 - half) * one / true_rank) OVER (PARTITION BY group_key, item_number) + (1 - half) * SUM(half * one / true_rank) OVER (PARTITION BY group_key, item_number)) + prior_looks) AS appeal,
    SUM(1) OVER (PARTITION BY group_key, item_set) AS set_rows,
    SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, item_set) AS part_rows,
    SUM(clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, item_set) AS part_clicks,
    SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, item_set) / SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) * SUM(clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS part_expected,
    1 - SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, item_set) / SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS part_rest,
    (SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) - SUM(clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length)) / GREATEST(1, SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) - 1) AS cell_misses,
    SUM(clicked) OVER (PARTITION BY group_key, item_number) * POWER(one * true_rank, -clicked_severity_1) / SUM(POWER(one * true_rank, -clicked_severity_1)) OVER (PARTITION BY group_key, item_number) AS clicked_expected_1,
    LN(one * true_rank) - SUM(POWER(one * true_rank, -clicked_severity_1) * LN(one * true_rank)) OVER (PARTITION BY group_key, item_number) / SUM(POWER(one * true_rank, -clicked_severity_1)) OVER (PARTITION BY group_key, item_number) AS clicked_offset_1
  FROM with_standing
),
with_appeal_above AS (
  -- The clicks that the rows above would be expected to draw.
  -- A part counts if sets recur, and if its clicks vary enough.
  -- A step of Newton's method for that severity.
  SELECT
    *,
    COALESCE(SUM(appeal / true_rank) OVER (PARTITION BY feed_number ORDER BY place ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0) AS appeal_above,
    CASE WHEN 3 * SUM(CASE WHEN place = 1 AND set_rows > feed_length THEN 1 ELSE 0 END) OVER (PARTITION BY group_key) >= SUM(CASE WHEN place = 1 THEN 1 ELSE 0 END) OVER (PARTITION BY group_key)
      AND part_expected * part_rest * cell_misses > CAST(2.000000001 AS DOUBLE) THEN part_expected * part_rest * cell_misses END AS part_variance,
    LEAST(5, GREATEST(-2, clicked_severity_1 - SUM((clicked - clicked_expected_1) * clicked_offset_1) OVER (PARTITION BY group_key) / (1 + SUM(clicked_expected_1 * POWER(clicked_offset_1, 2)) OVER (PARTITION BY group_key)))) AS clicked_severity_2
  FROM with_rivals
),
in_cells AS (
  -- Each covariate's mean and spread, and the click rate, in the row's cell.
  -- What a severity expects of each row, and how deep the row is for its item.
  SELECT
    *,
    SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS neighbours_rows,
    AVG(one * clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS neighbours_rate,
    AVG(neighbours) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS neighbours_mean,
    AVG(neighbours * neighbours) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) - POWER(AVG(neighbours) OVER (PARTITION BY group_key, item_number, true_rank, feed_length), 2) AS neighbours_spread,
    SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS typicality_rows,
    AVG(one * clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS typicality_rate,
    AVG(typicality) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) AS typicality_mean,
    AVG(typicality * typicality) OVER (PARTITION BY group_key, item_number, true_rank, feed_length) - POWER(AVG(typicality) OVER (PARTITION BY group_key, item_number, true_rank, feed_length), 2) AS typicality_spread,
    SUM(one) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, half) AS appeal_above_rows,
    AVG(one * clicked) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, half) AS appeal_above_rate,
    AVG(appeal_above) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, half) AS appeal_above_mean,
    AVG(appeal_above * appeal_above) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, half) - POWER(AVG(appeal_above) OVER (PARTITION BY group_key, item_number, true_rank, feed_length, half), 2) AS appeal_above_spread,
    SUM(clicked) OVER (PARTITION BY group_key, item_number) * POWER(one * true_rank, -clicked_severity_2) / SUM(POWER(one * true_rank, -clicked_severity_2)) OVER (PARTITION BY group_key, item_number) AS clicked_expected_2,
    LN(one * true_rank) - SUM(POWER(one * true_rank, -clicked_severity_2) * LN(one * true_rank)) OVER (PARTITION BY group_key, item_number) / SUM(POWER(one * true_rank, -clicked_severity_2)) OVER (PARTITION BY group_key, item_number) AS clicked_offset_2
  FROM with_appeal_above
),
compared AS (
  -- Each row's share of the excess and its variance, where both the covariate and the clicks vary.
  -- A step of Newton's method for that severity.
  SELECT
    *,
    CASE WHEN neighbours_rate > 0 AND neighbours_rate < 1 AND neighbours_spread > 1e-10 * (1 + POWER(neighbours_mean, 2)) THEN one * clicked ELSE 0 END AS neighbours_clicks,
    CASE WHEN neighbours_rate > 0 AND neighbours_rate < 1 AND neighbours_spread > 1e-10 * (1 + POWER(neighbours_mean, 2)) THEN clicked * (neighbours - neighbours_mean) ELSE 0 END AS neighbours_excess,
    CASE WHEN neighbours_rate > 0 AND neighbours_rate < 1 AND neighbours_spread > 1e-10 * (1 + POWER(neighbours_mean, 2)) THEN neighbours_spread * neighbours_rate * (1 - neighbours_rate) * neighbours_rows / (neighbours_rows - 1) ELSE 0 END AS neighbours_variance,
    (neighbours - neighbours_mean) * (clicked - neighbours_rate) AS neighbours_residual,
    CASE WHEN typicality_rate > 0 AND typicality_rate < 1 AND typicality_spread > 1e-10 * (1 + POWER(typicality_mean, 2)) THEN one * clicked ELSE 0 END AS typicality_clicks,
    CASE WHEN typicality_rate > 0 AND typicality_rate < 1 AND typicality_spread > 1e-10 * (1 + POWER(typicality_mean, 2)) THEN clicked * (typicality - typicality_mean) ELSE 0 END AS typicality_excess,
    CASE WHEN typicality_rate > 0 AND typicality_rate < 1 AND typicality_spread > 1e-10 * (1 + POWER(typicality_mean, 2)) THEN typicality_spread * typicality_rate * (1 - typicality_rate) * typicality_rows / (typicality_rows - 1) ELSE 0 END AS typicality_variance,
    (typicality - typicality_mean) * (clicked - typicality_rate) AS typicality_residual,
    CASE WHEN appeal_above_rate > 0 AND appeal_above_rate < 1 AND appeal_above_spread > 1e-10 * (1 + POWER(appeal_above_mean, 2)) THEN one * clicked ELSE 0 END AS appeal_above_clicks,
    CASE WHEN appeal_above_rate > 0 AND appeal_above_rate < 1 AND appeal_above_spread > 1e-10 * (1 + POWER(appeal_above_mean, 2)) THEN clicked * (appeal_above - appeal_above_mean) ELSE 0 END AS appeal_above_excess,
    CASE WHEN appeal_above_rate > 0 AND appeal_above_rate < 1 AND appeal_above_spread > 1e-10 * (1 + POWER(appeal_above_mean, 2)) THEN appeal_above_spread * appeal_above_rate * (1 - appeal_above_rate) * appeal_above_rows / (appeal_above_rows - 1) ELSE 0 END AS appeal_above_variance,
    (appeal_above - appeal_above_mean) * (clicked - appeal_above_rate) AS appeal_above_residual,
    LEAST(5, GREATEST(-2, clicked_severity_2 - SUM((clicked - clicked_expected_2) * clicked_offset_2) OVER (PARTITION BY group_key) / (1 + SUM(clicked_expected_2 * POWER(clicked_offset_2, 2)) OVER (PARTITION BY group_key)))) AS clicked_severity_3
  FROM in_cells
),
clustered AS (
  -- The same for the row's whole item and feed, whose rows may err together.
  -- What a severity expects of each row, and how deep the row is for its item.
  SELECT
    *,
    SUM(neighbours_excess) OVER (PARTITION BY group_key, item_number) AS neighbours_item_excess,
    SUM(neighbours_variance) OVER (PARTITION BY group_key, item_number) AS neighbours_item_variance,
    SUM(neighbours_residual) OVER (PARTITION BY feed_number) AS neighbours_feed_residual,
    SUM(typicality_excess) OVER (PARTITION BY group_key, item_number) AS typicality_item_excess,
    SUM(typicality_variance) OVER (PARTITION BY group_key, item_number) AS typicality_item_variance,
    SUM(typicality_residual) OVER (PARTITION BY feed_number) AS typicality_feed_residual,
    SUM(appeal_above_excess) OVER (PARTITION BY group_key, item_number) AS appeal_above_item_excess,
    SUM(appeal_above_variance) OVER (PARTITION BY group_key, item_number) AS appeal_above_item_variance,
    SUM(appeal_above_residual) OVER (PARTITION BY feed_number) AS appeal_above_feed_residual,
    SUM(clicked) OVER (PARTITION BY group_key, item_number) * POWER(one * true_rank, -clicked_severity_3) / SUM(POWER(one * true_rank, -clicked_severity_3)) OVER (PARTITION BY group_key, item_number) AS clicked_expected_3,
    LN(one * true_rank) - SUM(POWER(one * true_rank, -clicked_severity_3) * LN(one * true_rank)) OVER (PARTITION BY group_key, item_number) / SUM(POWER(one * true_rank, -clicked_severity_3)) OVER (PARTITION BY group_key, item_number) AS clicked_offset_3
  FROM compared
),
by_reader AS (
  -- Each row's pull on severity, and that of its feed and its reader.
  -- An id behind most feeds stands for everyone who was not signed in.
  SELECT
    *,
    (clicked - clicked_expected_3) * clicked_offset_3 AS clicked_score,
    SUM((clicked - clicked_expected_3) * clicked_offset_3) OVER (PARTITION BY feed_number) AS clicked_of_feed,
    SUM((clicked - clicked_expected_3) * clicked_offset_3) OVER (PARTITION BY group_key, reader_hash) AS clicked_of_reader,
    SUM(POWER((clicked - clicked_expected_3) * clicked_offset_3, 2)) OVER (PARTITION BY group_key, reader_hash) AS clicked_reader_squares,
    reader_hash IS NOT NULL AND SUM(CASE WHEN place = 1 THEN 1 ELSE 0 END) OVER (PARTITION BY group_key, reader_hash) BETWEEN 2 AND SUM(CASE WHEN place = 1 THEN 1 ELSE 0 END) OVER (PARTITION BY group_key) / 2 AS is_returning
  FROM clustered
),
summed AS (
  -- The sums for each group, and for each of its clusters and ranks.
  SELECT
    group_key, item_cluster, true_rank, COUNT(reader_hash) AS reader_rows,
    SUM(one * clicked) AS sum_clicks,
    SUM(log_rank_offset * log_rank_offset * item_appeal / true_rank) AS sum_rank_spread,
    SUM(neighbours_excess) AS sum_neighbours_excess,
    SUM(neighbours_variance) AS sum_neighbours_variance,
    SUM(neighbours_clicks) AS sum_neighbours_clicks,
    SUM(neighbours_excess * neighbours_item_excess) AS sum_neighbours_excess_squares,
    SUM(neighbours_excess * neighbours_item_variance) AS sum_neighbours_excess_variances,
    SUM(neighbours_variance * neighbours_item_variance) AS sum_neighbours_variance_squares,
    SUM(neighbours_residual * neighbours_feed_residual) AS sum_neighbours_feed_squares,
    SUM(neighbours * log_rank_offset * item_appeal / true_rank) AS sum_neighbours_drift,
    SUM(typicality_excess) AS sum_typicality_excess,
    SUM(typicality_variance) AS sum_typicality_variance,
    SUM(typicality_clicks) AS sum_typicality_clicks,
    SUM(typicality_excess * typicality_item_excess) AS sum_typicality_excess_squares,
    SUM(typicality_excess * typicality_item_variance) AS sum_typicality_excess_variances,
    SUM(typicality_variance * typicality_item_variance) AS sum_typicality_variance_squares,
    SUM(typicality_residual * typicality_feed_residual) AS sum_typicality_feed_squares,
    SUM(typicality * log_rank_offset * item_appeal / true_rank) AS sum_typicality_drift,
    SUM(appeal_above_excess) AS sum_appeal_above_excess,
    SUM(appeal_above_variance) AS sum_appeal_above_variance,
    SUM(appeal_above_clicks) AS sum_appeal_above_clicks,
    SUM(appeal_above_excess * appeal_above_item_excess) AS sum_appeal_above_excess_squares,
    SUM(appeal_above_excess * appeal_above_item_variance) AS sum_appeal_above_excess_variances,
    SUM(appeal_above_variance * appeal_above_item_variance) AS sum_appeal_above_variance_squares,
    SUM(appeal_above_residual * appeal_above_feed_residual) AS sum_appeal_above_feed_squares,
    SUM(appeal_above * log_rank_offset * item_appeal / true_rank) AS sum_appeal_above_drift,
    SUM(CASE WHEN part_variance IS NOT NULL THEN part_rest * POWER(part_clicks - part_expected, 2) / part_variance / part_rows ELSE 0 END) AS sum_context_statistic,
    SUM(CASE WHEN part_variance IS NOT NULL THEN part_rest / part_rows ELSE 0 END) AS sum_context_mean,
    SUM(CASE WHEN part_variance IS NOT NULL THEN part_rest * (2 + 1 / part_variance) / part_rows ELSE 0 END) AS sum_context_variance,
    SUM(CASE WHEN part_variance IS NOT NULL THEN POWER(part_expected * part_rest, 2) / part_variance / part_rows ELSE 0 END) AS sum_context_sensitivity,
    SUM(clicked * rival_offset) AS sum_rivals_sums,
    SUM(clicked * POWER(rival_offset, 2)) AS sum_rivals_squares,
    SUM(clicked_score * clicked_of_feed) / GREATEST(SUM(POWER(clicked_score, 2)), 1e-9) AS sum_readers_clicks_within_feeds,
    (SUM(CASE WHEN is_returning THEN clicked_score * (clicked_of_reader - clicked_of_feed) ELSE 0 END) + LEAST(0.5, SUM(CASE WHEN is_returning THEN POWER(clicked_score, 2) * clicked_reader_squares ELSE 0 END) / POWER(GREATEST(SUM(POWER(clicked_score, 2)), 1e-9), 2)) * SUM(clicked_score * clicked_of_feed))
      / (1 - LEAST(0.5, SUM(CASE WHEN is_returning THEN POWER(clicked_score, 2) * clicked_reader_squares ELSE 0 END) / POWER(GREATEST(SUM(POWER(clicked_score, 2)), 1e-9), 2))) / GREATEST(SUM(POWER(clicked_score, 2)), 1e-9) / LEAST(1, MAX(sample_share)) AS sum_readers_clicks_between_feeds,
    SUM(CASE WHEN is_returning THEN POWER(clicked_score, 2) * clicked_reader_squares ELSE 0 END) / POWER(GREATEST(SUM(POWER(clicked_score, 2)), 1e-9), 2) AS sum_readers_clicks_concentration
  FROM by_reader
  GROUP BY GROUPING SETS ((group_key), (group_key, item_cluster, true_rank))
),
listed AS (
  -- A row for each sum. Only the rivals' are kept by cluster and rank.
  SELECT
    group_key, item_cluster, true_rank, label,
    MAX(sum_clicks) OVER (PARTITION BY group_key) AS group_clicks,
    CASE
      WHEN label = 'clicks' THEN sum_clicks
      WHEN label = 'rankSpread' THEN sum_rank_spread
      WHEN label = 'neighbours.excess' THEN sum_neighbours_excess
      WHEN label = 'neighbours.variance' THEN sum_neighbours_variance
      WHEN label = 'neighbours.clicks' THEN sum_neighbours_clicks
      WHEN label = 'neighbours.excessSquares' THEN sum_neighbours_excess_squares
      WHEN label = 'neighbours.excessVariances' THEN sum_neighbours_excess_variances
      WHEN label = 'neighbours.varianceSquares' THEN sum_neighbours_variance_squares
      WHEN label = 'neighbours.feedSquares' THEN sum_neighbours_feed_squares
      WHEN label = 'neighbours.drift' THEN sum_neighbours_drift
      WHEN label = 'typicality.excess' THEN sum_typicality_excess
      WHEN label = 'typicality.variance' THEN sum_typicality_variance
      WHEN label = 'typicality.clicks' THEN sum_typicality_clicks
      WHEN label = 'typicality.excessSquares' THEN sum_typicality_excess_squares
      WHEN label = 'typicality.excessVariances' THEN sum_typicality_excess_variances
      WHEN label = 'typicality.varianceSquares' THEN sum_typicality_variance_squares
      WHEN label = 'typicality.feedSquares' THEN sum_typicality_feed_squares
      WHEN label = 'typicality.drift' THEN sum_typicality_drift
      WHEN label = 'appealAbove.excess' THEN sum_appeal_above_excess
      WHEN label = 'appealAbove.variance' THEN sum_appeal_above_variance
      WHEN label = 'appealAbove.clicks' THEN sum_appeal_above_clicks
      WHEN label = 'appealAbove.excessSquares' THEN sum_appeal_above_excess_squares
      WHEN label = 'appealAbove.excessVariances' THEN sum_appeal_above_excess_variances
      WHEN label = 'appealAbove.varianceSquares' THEN sum_appeal_above_variance_squares
      WHEN label = 'appealAbove.feedSquares' THEN sum_appeal_above_feed_squares
      WHEN label = 'appealAbove.drift' THEN sum_appeal_above_drift
      WHEN label = 'context.statistic' THEN sum_context_statistic
      WHEN label = 'context.mean' THEN sum_context_mean
      WHEN label = 'context.variance' THEN sum_context_variance
      WHEN label = 'context.sensitivity' THEN sum_context_sensitivity
      WHEN label = 'rivals.sums' THEN sum_rivals_sums
      WHEN label = 'rivals.squares' THEN sum_rivals_squares
      WHEN label = 'readers.clicks.withinFeeds' THEN sum_readers_clicks_within_feeds
      WHEN label = 'readers.clicks.betweenFeeds' THEN sum_readers_clicks_between_feeds
      WHEN label = 'readers.clicks.concentration' THEN sum_readers_clicks_concentration
    END AS sum_value
  FROM summed CROSS JOIN (VALUES ('clicks'), ('rankSpread'), ('neighbours.excess'), ('neighbours.variance'), ('neighbours.clicks'), ('neighbours.excessSquares'), ('neighbours.excessVariances'), ('neighbours.varianceSquares'), ('neighbours.feedSquares'), ('neighbours.drift'), ('typicality.excess'), ('typicality.variance'), ('typicality.clicks'), ('typicality.excessSquares'), ('typicality.excessVariances'), ('typicality.varianceSquares'), ('typicality.feedSquares'), ('typicality.drift'), ('appealAbove.excess'), ('appealAbove.variance'), ('appealAbove.clicks'), ('appealAbove.excessSquares'), ('appealAbove.excessVariances'), ('appealAbove.varianceSquares'), ('appealAbove.feedSquares'), ('appealAbove.drift'), ('context.statistic'), ('context.mean'), ('context.variance'), ('context.sensitivity'), ('rivals.sums'), ('rivals.squares'), ('readers.clicks.withinFeeds'), ('readers.clicks.betweenFeeds'), ('readers.clicks.concentration')) AS labels (label)
  WHERE (label LIKE 'rivals.%') = (true_rank IS NOT NULL)
    AND (reader_rows > 0 OR label NOT LIKE 'readers.%')
),
company AS (
  -- A sum travels as 7 digits and a power of 10, which every file format keeps exactly.
  SELECT
    'company' AS feedaudit_section, group_key, label,
    CAST(COALESCE(item_cluster, 0) AS BIGINT) AS item_number,
    CAST(COALESCE(true_rank, 0) AS BIGINT) AS rank,
    CAST(0 AS BIGINT) AS feed_length,
    CAST(0 AS BIGINT) AS impressions,
    CAST(0 AS BIGINT) AS clicks,
    CAST(0 AS BIGINT) AS preceded,
    CAST(0 AS BIGINT) AS clicks_preceded,
    CAST(0 AS BIGINT) AS displayed,
    CAST(0 AS BIGINT) AS displayed_preceded,
    CAST(0 AS BIGINT) AS feed_clicks,
    CAST(0 AS BIGINT) AS rank_sum,
    CAST(0 AS BIGINT) AS rank_square_sum,
    CAST(0 AS BIGINT) AS feeds,
    CAST(0 AS BIGINT) AS clicked_rank_sum,
    CAST(0 AS BIGINT) AS several_clicks,
    CAST(0 AS BIGINT) AS blank_clicks,
    CAST(0 AS BIGINT) AS blank_displays,
    CAST(0 AS BIGINT) AS at_rank_zero,
    CAST(0 AS BIGINT) AS at_rank_one,
    CAST(CASE WHEN ABS(sum_value) >= 1e-9 THEN ROUND(sum_value / POWER(10, FLOOR(LOG10(ABS(sum_value) * 1.00000005)) - 6)) ELSE 0 END AS BIGINT) AS sum_digits,
    CAST(CASE WHEN ABS(sum_value) >= 1e-9 THEN FLOOR(LOG10(ABS(sum_value) * 1.00000005)) - 6 ELSE 0 END AS BIGINT) AS sum_exponent
  FROM listed
  WHERE true_rank IS NULL OR (ABS(sum_value) >= 1e-9 AND group_clicks >= 0)
),
together AS (
  -- The counts and the sums.
  SELECT
    *
  FROM tallied
  UNION ALL SELECT * FROM company
)
  -- A checksum over all rows shows an export that was cut or edited.
  SELECT
    *,
    CAST(CASE
      WHEN feedaudit_section = 'total' THEN MOD(SUM(CAST(CONV(SUBSTR(SHA2(CONCAT_WS('|', feedaudit_section, group_key, label, item_number, rank, feed_length, impressions, clicks, preceded, clicks_preceded, displayed, displayed_preceded, feed_clicks, rank_sum, rank_square_sum, feeds, clicked_rank_sum, several_clicks, blank_clicks, blank_displays, at_rank_zero, at_rank_one, sum_digits, sum_exponent), 256), 1, 8), 16, 10) AS BIGINT)) OVER (), 1000000007)
      ELSE 0
    END AS BIGINT) AS checksum
  FROM together
  ORDER BY feedaudit_section <> 'total', feedaudit_section, group_key, label,
    item_number, rank, feed_length, feed_clicks, rank_sum, rank_square_sum
